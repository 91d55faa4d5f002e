int ticks(void) {
  static int count;
  return ++count;
}

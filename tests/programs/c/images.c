/* Bytes, tables and a pipeline of queues: a fractal in strips, a blur, a histogram and a search. */
#include <complex.h>
#include <stdio.h>
#include <stdlib.h>

#define WIDTH 40u
#define HEIGHT 24u
#define STRIPS 3
#define CLAMP(x, low, high) ((x) < (low) ? (low) : (x) > (high) ? (high) : (x))
#define PARALLEL(...) PRAGMA(acc parallel loop __VA_ARGS__)
#define PRAGMA(...) _Pragma(#__VA_ARGS__)

typedef unsigned char pixel;
typedef pixel row[WIDTH];

#pragma acc routine seq
pixel escape_time(int px, int py) {
  const double complex c = -2 + px * 3.0 / WIDTH + (-1.2 + py * 2.4 / HEIGHT) * I;
  double complex z = 0;
  int n;
  for (n = 0; n < 60 && creal(z) * creal(z) + cimag(z) * cimag(z) < 4; n++) z = z * z + c;
  return 255.0 * n / 60;
}

static int occurrences(const char *text, int length, const char *word, int size) {
  int found = 0;
  PARALLEL(copyin(text[:length], word[:size + 1]) reduction(+ : found))
  for (int i = 0; i <= length - size; i++) {
    const char *a = text + i, *b = word;
    while (*b && *a++ == *b) b++;
    found += !*b;
  }
  return found;
}

int main(void) {
  pixel *image = malloc(WIDTH * HEIGHT);
  row *blurred = calloc(HEIGHT, sizeof(row));
  const short filter[3][3] = {{1, 2, 1}, {2, 4, 2}, {1, 2, 1}};
  unsigned bins[8] = {0}, tall = HEIGHT / STRIPS;

#pragma acc data create(image[WIDTH * 0:WIDTH * HEIGHT])
  {
    for (int strip = 0; strip < STRIPS; strip++) {
      PARALLEL(async(strip % 2 ? 1 : 2))
      for (unsigned y = strip * tall; y < (strip + 1) * tall; y++)
        for (unsigned x = 0; x < WIDTH; x++) image[y * WIDTH + x] = escape_time(x, y);
#pragma acc update self(image[strip * tall * WIDTH:tall * WIDTH]) async(strip % 2 ? 1 : 2)
    }
#pragma acc wait
    PARALLEL(tile(8, 4) copy(blurred[:HEIGHT], bins) copy(filter))
    for (int y = 0; y < (int)HEIGHT; y++)
      for (int x = 0; x < (int)WIDTH; x++) {
        int sum = 0;
#pragma acc loop seq
        for (int dy = -1; dy <= 1; dy++)
#pragma acc loop seq
          for (int dx = -1; dx <= 1; dx++)
            sum += filter[dy + 1][dx + 1] *
                   image[CLAMP(y + dy, 0, (int)HEIGHT - 1) * WIDTH + CLAMP(x + dx, 0, (int)WIDTH - 1)];
        blurred[y][x] = sum >> 4;
#pragma acc atomic update
        bins[blurred[y][x] / 32] += 1;
      }
  }
  for (int k = 0; k < 8; k++) printf("%u %d %d ", bins[k], image[61 * k + 300], blurred[3 * k][17]);
  printf("%d\n", occurrences("banana bandana", 14, "ana", 3));
}

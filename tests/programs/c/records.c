/* Structures, unions, bit-fields and initializers, as locals, arguments and results. */
#include <stddef.h>
#include <stdio.h>
#include <string.h>

typedef struct { double x, y, z; } vec;
struct flags { unsigned on : 1; int level : 5; unsigned : 3; unsigned wide : 20; char tag; };
struct __attribute__((packed)) wire { char kind; int length; double value; };
struct shape {
  char name[6];
  vec corner[2];
  union { float f; unsigned bits; };
  struct { short row, column; } cell;
};
struct big { int counts[100]; };

static vec add(vec a, vec b) {
  a.x += b.x, a.y += b.y, a.z += b.z;
  return a;
}

static vec scaled(const vec *v, double k) { return (vec){v->x * k, v->y * k, .z = v->z * k}; }

enum { N = 5 };

int main(void) {
  vec points[N], offset = {1, 2, 3};
  struct flags flags[N] = {{0}};
  struct wire wires[N];
  struct shape shapes[N];
  struct big base = {{[3] = 7, 8}}, bigs[N];
  int sums[N];

#pragma acc parallel loop firstprivate(offset)
  for (int i = 0; i < N; i++) {
    vec v = {i, 2 * i}, other = add(v, offset);
    points[i] = i % 2 ? scaled(&other, 0.5) : add(add(v, v), other);

    flags[i].tag = 'a' + i;
    flags[i].on = i;
    flags[i].level = -3 * i;
    flags[i].wide = 300000u * i;
    flags[i].level += flags[i].wide++ > 5;

    wires[i] = (struct wire){'w', offsetof(struct wire, value) + i, i / 4.0};
    wires[i].length *= 2;

    struct shape s = {"box", 1, 2, 3, {4, i}, .f = 1.0f + i, .cell.column = 9};
    s.name[3] = '0' + i;
    s.cell.row = s.bits >> 20;
    (&s)->corner[1].z = add(s.corner[0], s.corner[1]).y;
    memcpy(shapes + i, &s, sizeof s);

    struct big copy = base;
    copy.counts[99] = i;
    bigs[i] = copy;

    int table[2][3] = {{1}, [1][1] = i, 4}, *p = &table[0][0], total = 0;
    static const int weights[] = {1, 10, 100, 1000, 10000, 100000};
    while (p != &table[0][0] + 6) total += *p * weights[p - table[0]], p++;
    sums[i] = total + "xyz"[i % 3];
  }

  for (int i = 0; i < N; i++) {
    struct shape *s = &shapes[i];
    printf("%g %g %g | ", points[i].x, points[i].y, points[i].z);
    printf("%d %d %d %c | ", flags[i].on, flags[i].level, flags[i].wide, flags[i].tag);
    printf("%c %d %g | ", wires[i].kind, wires[i].length, wires[i].value);
    printf("%s %g %g %x %d %d | ", s->name, s->corner[0].z, s->corner[1].z, s->bits, s->cell.row,
           s->cell.column);
    printf("%d %d %d\n", bigs[i].counts[4], bigs[i].counts[99], sums[i]);
  }
}

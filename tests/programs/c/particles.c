/* Small inline functions on structures, cell lists and a generator for each particle. */
#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { float x, y; } point;
typedef enum { LIGHT, HEAVY } species;
typedef struct {
  point position, velocity;
  species kind;
  uint64_t seed;
} particle;

static struct { float step, radius, mass[2]; } settings = {0.01f, 0.3f, {1, 4}};

static inline point minus(point a, point b) { return (point){a.x - b.x, a.y - b.y}; }
static inline float length(point a) { return sqrtf(a.x * a.x + a.y * a.y); }

static inline float uniform(uint64_t *state) {
  *state ^= *state << 13, *state ^= *state >> 7, *state ^= *state << 17;
  return (*state >> 40) * 0x1p-24f;
}

static bool push(const particle *self, const particle *other, point *force) {
  point away = minus(self->position, other->position);
  float distance = length(away);
  if (self == other || distance > settings.radius) return false;
  float strength = settings.mass[other->kind] * expf(-distance);
  force->x += strength * away.x;
  force->y += strength * away.y;
  return true;
}

enum { N = 48, SIDE = 3 };

static int cell_of(point p) { return (int)(p.x * SIDE) % SIDE * SIDE + (int)(p.y * SIDE) % SIDE; }

int main(void) {
  particle *all = calloc(N, sizeof *all);
  int population[SIDE * SIDE], members[SIDE * SIDE][N], contacts = 0;
  float nearest = FLT_MAX;

#pragma acc data copyout(all[:N], population) create(members)
  {
#pragma acc parallel loop
    for (particle *p = all; p != all + N; ++p) {
      *p = (particle){.kind = (p - all) % 5 ? LIGHT : HEAVY, .seed = 88172645463325252ull * (p - all + 1)};
      p->position.x = uniform(&p->seed);
      p->position.y = uniform(&p->seed);
    }
    for (int step = 0; step < 3; step++) {
#pragma acc parallel loop async(1)
      for (int c = 0; c < SIDE * SIDE; c++) population[c] = 0;
#pragma acc parallel loop async(1)
      for (int i = 0; i < N; i++) {
        int c = cell_of(all[i].position), slot;
#pragma acc atomic capture
        slot = population[c]++;
        members[c][slot] = i;
      }
#pragma acc parallel loop gang reduction(+ : contacts) reduction(min : nearest) wait(1)
      for (int c = 0; c < SIDE * SIDE; c++) {
#pragma acc loop vector reduction(+ : contacts) reduction(min : nearest)
        for (int k = 0; k < population[c]; k++) {
          particle *self = &all[members[c][k]];
          point force = {0};
          for (int j = 0; j < N; j++)
            if (push(self, all + j, &force)) {
              contacts++;
              nearest = fminf(nearest, length(minus(self->position, all[j].position)));
            }
          self->velocity.x += force.x * settings.step / settings.mass[self->kind];
          self->velocity.y += force.y * settings.step / settings.mass[self->kind];
        }
      }
#pragma acc kernels
      for (int i = 0; i < N; i++) {
        point *p = &all[i].position;
        p->x = fabsf(p->x + all[i].velocity.x);
        p->y = fabsf(p->y + all[i].velocity.y);
      }
    }
  }
  printf("%d %.5f %d %.4f %.4f\n", contacts, nearest, population[4], all[7].position.x,
         all[N - 1].velocity.y);
}

/* Ships that carry crates. Every number is a whole one, so each device gets the same results. */
#ifndef HARBOUR_H
#define HARBOUR_H

#define KINDS 4
#define LANES 32

typedef struct {
  short kind;
  double weight;
} crate;

typedef struct {
  int count;
  crate *crates;
  double load;
} ship;

typedef struct {
  long duty, surcharge;
} bill;

/* tariffs.c, in a shared library */
extern long rates[KINDS];
#pragma acc declare create(rates)
void set_rates(long base);
#pragma acc routine seq
bill bill_for(crate item);
#pragma acc routine seq
long digit_sum(long number);

/* scales.c, in an archive. Only device code calls it. */
#pragma acc routine vector
double weigh(const ship *vessel);
#pragma acc routine vector
long dues_of(const ship *vessel);

/* fleet.c, in an archive */
ship *launch_fleet(int ships);
void add_ballast(ship *fleet, int ships, double weight);
void scrap_fleet(ship *fleet, int ships);

#endif

/* The same loops in C. Each takes the sizes of its arrays, and then what the Python one takes. */
#include <float.h>
#include <math.h>

#include "../pragmas.h"

void triad(int n, double *restrict a, const double *restrict b, const double *restrict c,
           double s) {
  ACC(parallel loop copyout(a[:n]) copyin(b[:n], c[:n]))
  OMP(parallel for simd)
  for (int i = 0; i < n; i++) a[i] = b[i] + s * c[i];
}

double dot(int n, const double *restrict a, const double *restrict b) {
  double total = 0;
  ACC(parallel loop reduction(+ : total) copyin(a[:n], b[:n]))
  OMP(parallel for simd reduction(+ : total))
  for (int i = 0; i < n; i++) total += a[i] * b[i];
  return total;
}

double jacobi(int n, int m, double new[restrict n][m], const double old[restrict n][m]) {
  double change = 0;
  ACC(parallel loop reduction(max : change) copy(new[:n]) copyin(old[:n]))
  OMP(parallel for reduction(max : change))
  for (int i = 1; i < n - 1; i++) {
    ACC(loop reduction(max : change))
    OMP(simd reduction(max : change))
    for (int j = 1; j < m - 1; j++) {
      new[i][j] = 0.25 * (old[i - 1][j] + old[i + 1][j] + old[i][j - 1] + old[i][j + 1]);
      change = fmax(change, fabs(new[i][j] - old[i][j]));
    }
  }
  return change;
}

void stencil_3d(int n, int m, int p, double new[restrict n][m][p],
                const double u[restrict n][m][p]) {
  ACC(parallel loop copy(new[:n]) copyin(u[:n]))
  OMP(parallel for)
  for (int i = 1; i < n - 1; i++) {
    ACC(loop)
    for (int j = 1; j < m - 1; j++) {
      ACC(loop)
      OMP(simd)
      for (int k = 1; k < p - 1; k++) {
        double around = u[i - 1][j][k] + u[i + 1][j][k] + u[i][j - 1][k] + u[i][j + 1][k];
        new[i][j][k] = 0.4 * u[i][j][k] + 0.1 * (around + u[i][j][k - 1] + u[i][j][k + 1]);
      }
    }
  }
}

void matrix_product(int n, int p, int m, double c[restrict n][m], const double a[restrict n][p],
                    const double b[restrict p][m]) {
  ACC(parallel loop copyout(c[:n]) copyin(a[:n], b[:p]))
  OMP(parallel for)
  for (int i = 0; i < n; i++) {
    ACC(loop)
    OMP(simd)
    for (int j = 0; j < m; j++) {
      double total = 0;
      for (int k = 0; k < p; k++) total += a[i][k] * b[k][j];
      c[i][j] = total;
    }
  }
}

void transposed_product(int n, int m, double *restrict y, const double a[restrict n][m],
                        const double *restrict x) {
  ACC(parallel loop copyout(y[:m]) copyin(a[:n], x[:n]))
  OMP(parallel for simd)
  for (int j = 0; j < m; j++) {
    double total = 0;
    for (int i = 0; i < n; i++) total += a[i][j] * x[i];
    y[j] = total;
  }
}

void convolution(int n, int m, double out[restrict n][m], const double image[restrict n + 4][m + 4],
                 const double weights[restrict 5][5]) {
  ACC(parallel loop copyout(out[:n]) copyin(image[:n + 4], weights[:5]))
  OMP(parallel for)
  for (int i = 0; i < n; i++) {
    ACC(loop)
    OMP(simd)
    for (int j = 0; j < m; j++) {
      double total = 0;
      for (int u = 0; u < 5; u++)
        for (int v = 0; v < 5; v++) total += image[i + u][j + v] * weights[u][v];
      out[i][j] = total;
    }
  }
}

void n_body(int n, double pull[restrict 3][n], const double *restrict x, const double *restrict y,
            const double *restrict z, const double *restrict mass) {
  ACC(parallel loop copyout(pull[:3]) copyin(x[:n], y[:n], z[:n], mass[:n]))
  OMP(parallel for)
  for (int i = 0; i < n; i++) {
    double ax = 0, ay = 0, az = 0;
    OMP(simd reduction(+ : ax, ay, az))
    for (int j = 0; j < n; j++) {
      double dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
      double squared = dx * dx + dy * dy + dz * dz + 1e-3;
      double scale = mass[j] / (squared * sqrt(squared));
      ax += dx * scale;
      ay += dy * scale;
      az += dz * scale;
    }
    pull[0][i] = ax;
    pull[1][i] = ay;
    pull[2][i] = az;
  }
}

void black_scholes(int n, double *restrict call, const double *restrict price,
                   const double *restrict strike, const double *restrict years, double rate,
                   double volatility) {
  ACC(parallel loop copyout(call[:n]) copyin(price[:n], strike[:n], years[:n]))
  OMP(parallel for simd)
  for (int i = 0; i < n; i++) {
    double spread = volatility * sqrt(years[i]);
    double drift = rate + 0.5 * volatility * volatility;
    double d1 = (log(price[i] / strike[i]) + drift * years[i]) / spread, d2 = d1 - spread;
    double n1 = 0.5 + 0.5 * erf(d1 * sqrt(0.5)), n2 = 0.5 + 0.5 * erf(d2 * sqrt(0.5));
    call[i] = price[i] * n1 - strike[i] * exp(-rate * years[i]) * n2;
  }
}

void mandelbrot(int n, int m, int counts[restrict n][m], int most) {
  ACC(parallel loop copyout(counts[:n]))
  OMP(parallel for schedule(dynamic))
  for (int i = 0; i < n; i++) {
    ACC(loop)
    OMP(simd)
    for (int j = 0; j < m; j++) {
      double cx = -2.0 + 2.5 * j / m, cy = -1.25 + 2.5 * i / n, x = 0, y = 0;
      int count = 0;
      while (count < most && x * x + y * y <= 4.0) {
        double next = x * x - y * y + cx;
        y = 2.0 * x * y + cy;
        x = next;
        count++;
      }
      counts[i][j] = count;
    }
  }
}

void histogram(int bins, int n, long *restrict counts, const double *restrict x) {
  for (int bin = 0; bin < bins; bin++) counts[bin] = 0;
  ACC(parallel loop reduction(+ : counts[:bins]) copyin(x[:n]))
  OMP(parallel for reduction(+ : counts[:bins]))
  for (int i = 0; i < n; i++) counts[(int)(x[i] * bins)] += 1;
}

void sparse_product(int n, double *restrict y, const int *restrict starts,
                    const int *restrict columns, const double *restrict values,
                    const double *restrict x) {
  int count = starts[n];
  ACC(parallel loop copyout(y[:n]) copyin(starts[:n + 1], columns[:count], values[:count], x[:n]))
  OMP(parallel for)
  for (int i = 0; i < n; i++) {
    double total = 0;
    ACC(loop reduction(+ : total))
    OMP(simd reduction(+ : total))
    for (int k = starts[i]; k < starts[i + 1]; k++) total += values[k] * x[columns[k]];
    y[i] = total;
  }
}

void k_means(int n, int count, int dims, int *restrict nearest,
             const double points[restrict n][dims], const double centres[restrict count][dims]) {
  ACC(parallel loop copyout(nearest[:n]) copyin(points[:n], centres[:count]))
  OMP(parallel for)
  for (int i = 0; i < n; i++) {
    double least = DBL_MAX;
    int best = 0;
    for (int c = 0; c < count; c++) {
      double distance = 0;
      OMP(simd reduction(+ : distance))
      for (int d = 0; d < dims; d++)
        distance += (points[i][d] - centres[c][d]) * (points[i][d] - centres[c][d]);
      if (distance < least) {
        least = distance;
        best = c;
      }
    }
    nearest[i] = best;
  }
}

void triangular(int n, double *restrict y, const double lower[restrict n][n],
                const double *restrict x) {
  ACC(parallel loop copyout(y[:n]) copyin(lower[:n], x[:n]))
  OMP(parallel for schedule(dynamic, 32))
  for (int i = 0; i < n; i++) {
    double total = 0;
    ACC(loop reduction(+ : total))
    OMP(simd reduction(+ : total))
    for (int j = 0; j <= i; j++) total += lower[i][j] * x[j];
    y[i] = total;
  }
}

void short_steps(int n, double *restrict u, double *restrict v, int steps) {
  ACC(data copy(u[:n], v[:n]))
  OMP(parallel)
  for (int step = 0; step < steps; step++) {
    ACC(parallel loop)
    OMP(for simd)
    for (int i = 1; i < n - 1; i++) v[i] = u[i] + 0.25 * (u[i - 1] - 2.0 * u[i] + u[i + 1]);
    ACC(parallel loop)
    OMP(for simd)
    for (int i = 1; i < n - 1; i++) u[i] = v[i] + 0.25 * (v[i - 1] - 2.0 * v[i] + v[i + 1]);
  }
}

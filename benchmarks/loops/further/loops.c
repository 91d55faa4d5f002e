/* The same loops in C. Each takes the sizes of its arrays, and then what the Python one takes. */
#include <math.h>

#include "../pragmas.h"

void distances(int n, int m, int p, double out[restrict n][m], const double x[restrict n][p],
               const double y[restrict m][p]) {
  ACC(parallel loop copyout(out[:n]) copyin(x[:n], y[:m]))
  OMP(parallel for)
  for (int i = 0; i < n; i++) {
    ACC(loop)
    for (int j = 0; j < m; j++) {
      double total = 0;
      OMP(simd reduction(+ : total))
      for (int k = 0; k < p; k++) total += (x[i][k] - y[j][k]) * (x[i][k] - y[j][k]);
      out[i][j] = sqrt(total);
    }
  }
}

void kepler(int n, double *restrict anomaly, const double *restrict mean,
            const double *restrict eccentricity) {
  ACC(parallel loop copyout(anomaly[:n]) copyin(mean[:n], eccentricity[:n]))
  OMP(parallel for simd)
  for (int i = 0; i < n; i++) {
    double x = mean[i], step = 1;
    while (fabs(step) > 1e-12) {
      step = (x - eccentricity[i] * sin(x) - mean[i]) / (1 - eccentricity[i] * cos(x));
      x -= step;
    }
    anomaly[i] = x;
  }
}

void softmax(int n, int m, float out[restrict n][m], const float x[restrict n][m]) {
  ACC(parallel loop copyout(out[:n]) copyin(x[:n]))
  OMP(parallel for)
  for (int i = 0; i < n; i++) {
    float largest = x[i][0], total = 0;
    ACC(loop reduction(max : largest))
    OMP(simd reduction(max : largest))
    for (int j = 0; j < m; j++) largest = fmaxf(largest, x[i][j]);
    ACC(loop reduction(+ : total))
    OMP(simd reduction(+ : total))
    for (int j = 0; j < m; j++) {
      out[i][j] = expf(x[i][j] - largest);
      total += out[i][j];
    }
    ACC(loop)
    OMP(simd)
    for (int j = 0; j < m; j++) out[i][j] /= total;
  }
}

void tridiagonal(int n, int m, double x[restrict n][m], double factor[restrict n][m],
                 const double diagonal[restrict n][m], const double right[restrict n][m]) {
  ACC(parallel loop copyout(x[:n], factor[:n]) copyin(diagonal[:n], right[:n]))
  OMP(parallel for simd)
  for (int j = 0; j < m; j++) {
    factor[0][j] = 1 / diagonal[0][j];
    x[0][j] = right[0][j] * factor[0][j];
    for (int i = 1; i < n; i++) {
      factor[i][j] = 1 / (diagonal[i][j] - factor[i - 1][j]);
      x[i][j] = (right[i][j] + x[i - 1][j]) * factor[i][j];
    }
    for (int i = n - 2; i >= 0; i--) x[i][j] += factor[i][j] * x[i + 1][j];
  }
}

void life(int n, int m, unsigned char new[restrict n][m], const unsigned char old[restrict n][m]) {
  ACC(parallel loop copyout(new[:n]) copyin(old[:n]))
  OMP(parallel for)
  for (int i = 0; i < n; i++) {
    ACC(loop)
    OMP(simd)
    for (int j = 0; j < m; j++) {
      int up = (i + n - 1) % n, down = (i + 1) % n, left = (j + m - 1) % m, right = (j + 1) % m;
      int around = old[up][left] + old[up][j] + old[up][right] + old[i][left] + old[i][right] +
                   old[down][left] + old[down][j] + old[down][right];
      new[i][j] = around == 3 || (around == 2 && old[i][j] == 1);
    }
  }
}

void rotate(int n, double out[restrict n][n], const double image[restrict n][n], double angle) {
  double c = cos(angle), s = sin(angle), half = n / 2.0;
  ACC(parallel loop copyout(out[:n]) copyin(image[:n]))
  OMP(parallel for)
  for (int i = 0; i < n; i++) {
    ACC(loop)
    OMP(simd)
    for (int j = 0; j < n; j++) {
      double y = c * (i - half) - s * (j - half) + half, x = s * (i - half) + c * (j - half) + half;
      if (0 <= y && y < n - 1 && 0 <= x && x < n - 1) {
        int p = y, q = x;
        double top = image[p][q] + (x - q) * (image[p][q + 1] - image[p][q]);
        double bottom = image[p + 1][q] + (x - q) * (image[p + 1][q + 1] - image[p + 1][q]);
        out[i][j] = top + (y - p) * (bottom - top);
      } else {
        out[i][j] = 0;
      }
    }
  }
}

void periodogram(int n, int m, double *restrict power, const double *restrict frequency,
                 const double *restrict time, const double *restrict signal) {
  ACC(parallel loop copyout(power[:n]) copyin(frequency[:n], time[:m], signal[:m]))
  OMP(parallel for)
  for (int i = 0; i < n; i++) {
    double real = 0, imaginary = 0;
    OMP(simd reduction(+ : real, imaginary))
    for (int k = 0; k < m; k++) {
      real += signal[k] * cos(frequency[i] * time[k]);
      imaginary += signal[k] * sin(frequency[i] * time[k]);
    }
    power[i] = real * real + imaginary * imaginary;
  }
}

void column_variance(int n, int m, double *restrict out, const double x[restrict n][m]) {
  ACC(parallel loop copyout(out[:m]) copyin(x[:n]))
  OMP(parallel for simd)
  for (int j = 0; j < m; j++) {
    double mean = 0, total = 0;
    for (int i = 0; i < n; i++) mean += x[i][j];
    mean /= n;
    for (int i = 0; i < n; i++) total += (x[i][j] - mean) * (x[i][j] - mean);
    out[j] = total / n;
  }
}

void interpolate(int n, int m, double *restrict out, const double *restrict x,
                 const double *restrict knots, const double *restrict values) {
  ACC(parallel loop copyout(out[:n]) copyin(x[:n], knots[:m], values[:m]))
  OMP(parallel for simd)
  for (int i = 0; i < n; i++) {
    int low = 0, high = m - 1;
    while (high - low > 1) {
      int middle = (low + high) / 2;
      if (knots[middle] <= x[i])
        low = middle;
      else
        high = middle;
    }
    double share = (x[i] - knots[low]) / (knots[high] - knots[low]);
    out[i] = values[low] + share * (values[high] - values[low]);
  }
}

double pair_energy(int n, const double position[restrict n][3], double side) {
  double energy = 0;
  ACC(parallel loop reduction(+ : energy) copyin(position[:n]))
  OMP(parallel for reduction(+ : energy) schedule(dynamic, 16))
  for (int i = 0; i < n; i++) {
    ACC(loop reduction(+ : energy))
    OMP(simd reduction(+ : energy))
    for (int j = 0; j < i; j++) {
      double squared = 0;
      for (int k = 0; k < 3; k++) {
        double apart = position[i][k] - position[j][k];
        apart -= side * rint(apart / side);
        squared += apart * apart;
      }
      if (squared < 9) {
        double inverse = 1 / ((squared + 0.5) * (squared + 0.5) * (squared + 0.5));
        energy += 4 * inverse * (inverse - 1);
      }
    }
  }
  return energy;
}

// The kernels of triad.mlir, dot.mlir, stencil.mlir and nbody.mlir, as a CUDA programmer would
// write them. `peer.py` launches them, in blocks of 256 threads.
#define KERNEL extern "C" __global__ __launch_bounds__(256) void

// The first thread of the block gets the result.
template <typename Combine> __device__ double reduce_block(double value, Combine combine) {
  __shared__ double warps[8];
  int thread = threadIdx.y * blockDim.x + threadIdx.x;
  for (int distance = 16; distance; distance /= 2)
    value = combine(value, __shfl_down_sync(~0u, value, distance));
  if (thread % 32 == 0) warps[thread / 32] = value;
  __syncthreads();
  if (thread == 0)
    for (int warp = 1; warp < 8; warp++) value = combine(value, warps[warp]);
  return value;
}

KERNEL triad(double *__restrict__ a, const double *__restrict__ b, const double *__restrict__ c,
             double s, int n) {
  int i = blockIdx.x * 256 + threadIdx.x;
  if (i < n) a[i] = b[i] + s * c[i];
}

KERNEL dot(const double *__restrict__ a, const double *__restrict__ b, double *total, int n) {
  double sum = 0;
  for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) sum += a[i] * b[i];
  sum = reduce_block(sum, [](double x, double y) { return x + y; });
  if (threadIdx.x == 0) atomicAdd(total, sum);
}

// A block of 32 x 8 threads takes 32 columns of 64 rows.
KERNEL relax(const double *__restrict__ old, double *__restrict__ next, double *change, int rows,
             int columns) {
  int j = blockIdx.x * 32 + threadIdx.x, first = blockIdx.y * 64 + threadIdx.y * 8;
  double most = 0;
#pragma unroll
  for (int i = first; i < first + 8; i++)
    if (i > 0 && i < rows - 1 && j > 0 && j < columns - 1) {
      int at = i * columns + j;
      double mean = (old[at - columns] + old[at + columns] + old[at - 1] + old[at + 1]) * 0.25;
      next[at] = mean;
      most = fmax(most, fabs(mean - old[at]));
    }
  most = reduce_block(most, [](double x, double y) { return fmax(x, y); });
  // Doubles that are not negative order as their bits do.
  if (threadIdx.x == 0 && threadIdx.y == 0)
    atomicMax((long long *)change, __double_as_longlong(most));
}

KERNEL nbody(const float4 *__restrict__ bodies, float4 *__restrict__ pulls, int n) {
  __shared__ float4 tile[256];
  int i = blockIdx.x * 256 + threadIdx.x;
  float4 mine = bodies[min(i, n - 1)], pull = {0, 0, 0, 0};
  for (int start = 0; start < n; start += 256) {
    tile[threadIdx.x] = start + threadIdx.x < n ? bodies[start + threadIdx.x] : float4{0, 0, 0, 0};
    __syncthreads();
#pragma unroll 8
    for (int j = 0; j < 256; j++) {
      float4 other = tile[j];
      float dx = other.x - mine.x, dy = other.y - mine.y, dz = other.z - mine.z;
      float inverse = rsqrtf(dx * dx + 0.01f + dy * dy + dz * dz);
      float strength = other.w * inverse * (inverse * inverse);
      pull.x += dx * strength, pull.y += dy * strength, pull.z += dz * strength;
    }
    __syncthreads();
  }
  if (i < n) pulls[i] = pull;
}

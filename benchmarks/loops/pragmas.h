/* Lets one loop carry the directives of both OpenACC and OpenMP. */
#define PRAGMA(text) _Pragma(#text)
#ifdef _OPENACC
#define ACC(...) PRAGMA(acc __VA_ARGS__)
#define OMP(...)
#else
#define ACC(...)
#define OMP(...) PRAGMA(omp __VA_ARGS__)
#endif

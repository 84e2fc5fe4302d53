// A stand-in for the CUDA driver and cuBLASLt, which runs the real kernel sources
// on the host. It checks indexing, launches and the Go side, and says nothing of
// speed. .ci/gpu builds it.
#include <cuda.h>
#include <sys/mman.h>

#include "threads.h"

namespace gpu {
#include "../kernels.cu"
}

constexpr size_t page = 4096, totalMemory = size_t(1) << 30;
static size_t usedMemory;
static std::map<CUdeviceptr, size_t> allocations;
static thread_local CUcontext current;
static std::string ptx;

static size_t roundUp(size_t n, size_t step) { return (n + step - 1) / step * step; }

// owns reports whether some bytes lie in one allocation.
static bool owns(CUdeviceptr start, size_t bytes) {
  auto next = allocations.upper_bound(start);
  return next != allocations.begin() && start + bytes <= std::prev(next)->first + std::prev(next)->second;
}

#define REQUIRE(condition)                            \
  if (!current) return CUDA_ERROR_INVALID_CONTEXT; \
  if (!(condition)) return CUDA_ERROR_INVALID_VALUE

CUresult cuInit(unsigned) { return CUDA_SUCCESS; }
CUresult cuDriverGetVersion(int *version) { return *version = 13000, CUDA_SUCCESS; }
CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute which, CUdevice) {
  return *value = which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? 9 : 0, CUDA_SUCCESS;
}
CUresult cuDeviceGetCount(int *count) { return *count = 1, CUDA_SUCCESS; }
CUresult cuDeviceGet(CUdevice *device, int ordinal) { return *device = ordinal, CUDA_SUCCESS; }
CUresult cuDeviceTotalMem(size_t *bytes, CUdevice) { return *bytes = totalMemory, CUDA_SUCCESS; }
CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice) { return *context = CUcontext(&usedMemory), CUDA_SUCCESS; }
CUresult cuDevicePrimaryCtxRelease(CUdevice) { return CUDA_SUCCESS; }
CUresult cuCtxSetCurrent(CUcontext context) { return current = context, CUDA_SUCCESS; }
CUresult cuMemGetInfo(size_t *free, size_t *total) { return *free = totalMemory - usedMemory, *total = totalMemory, CUDA_SUCCESS; }

// New memory is full of NaN, and ends at a page that faults.
CUresult cuMemAlloc(CUdeviceptr *start, size_t bytes) {
  REQUIRE(bytes > 0);
  if (bytes > totalMemory - usedMemory) return CUDA_ERROR_OUT_OF_MEMORY;
  size_t open = roundUp(bytes, page);
  char *pages = static_cast<char *>(mmap(nullptr, open + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  if (pages == MAP_FAILED || mprotect(pages, open, PROT_READ | PROT_WRITE)) return CUDA_ERROR_OUT_OF_MEMORY;
  memset(pages, 0xff, open);
  allocations[*start = CUdeviceptr(pages + open - roundUp(bytes, 16))] = bytes, usedMemory += bytes;
  return CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr start) {
  REQUIRE(allocations.count(start));
  munmap(reinterpret_cast<void *>(start / page * page), roundUp(allocations[start], page) + page);
  usedMemory -= allocations.extract(start).mapped();
  return CUDA_SUCCESS;
}

static CUresult copy(CUdeviceptr onDevice, void *dst, const void *src, size_t bytes) {
  REQUIRE(owns(onDevice, bytes));
  return memcpy(dst, src, bytes), CUDA_SUCCESS;
}

CUresult cuMemcpyHtoD(CUdeviceptr dst, const void *src, size_t bytes) { return copy(dst, (void *)dst, src, bytes); }
CUresult cuMemcpyDtoH(void *dst, CUdeviceptr src, size_t bytes) { return copy(src, dst, (void *)src, bytes); }
CUresult cuMemcpyDtoD(CUdeviceptr dst, CUdeviceptr src, size_t bytes) { return copy(dst, (void *)dst, (void *)src, bytes); }

CUresult cuMemsetD32(CUdeviceptr dst, unsigned value, size_t n) {
  REQUIRE(owns(dst, 4 * n));
  return std::fill_n((unsigned *)dst, n, value), CUDA_SUCCESS;
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
  REQUIRE(image);
  return ptx = (const char *)image, *module = CUmodule(&ptx), CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule, const char *name) {
  if (!emulator::kernels.count(name) || ptx.find(std::string(".entry ") + name + "(") == ptx.npos) return CUDA_ERROR_NOT_FOUND;
  return *function = CUfunction(&emulator::kernels[name]), CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned x, unsigned y, unsigned z, unsigned threads, unsigned threadsY, unsigned threadsZ,
                        unsigned shared, CUstream stream, void **args, void **) {
  auto *kernel = reinterpret_cast<emulator::Kernel *>(function);
  REQUIRE(x && y && z && y <= 65535 && z <= 65535 && threads == kernel->threads && threadsY * threadsZ == 1 && !shared && !stream);
  gridDim = {x, y, z}, emulator::body = [&] { kernel->call(args); };
  for (unsigned i = 0; i < x * y * z; i++) {
    blockIdx = {i % x, i / x % y, i / x / y};
    if (!emulator::runBlock(threads)) return CUDA_ERROR_LAUNCH_FAILED;
  }
  return CUDA_SUCCESS;
}

// cuBLASLt's matrices are column-major.
struct Layout {
  size_t rows, cols, step;
  bool holds(const float *values, size_t alignment) const {
    return step >= rows && size_t(values) % alignment == 0 && owns(CUdeviceptr(values), 4 * ((cols - 1) * step + rows));
  }
};

// An operation or a preference is its attributes, by their numbers in cublasLt.h.
using Attributes = std::map<int, size_t>;
enum { computeType = 0, transposeA = 3, transposeB = 4, epilogue = 7, biasPointer = 8 };
enum { maxWorkspace = 1, alignedA = 5, alignedB = 6, alignedC = 7, alignedD = 8 };

// An Algorithm may rely on the alignments that it was chosen for.
struct Algorithm {
  size_t a, b, c, d, workspace;
};

static int set(Attributes *all, int attribute, const void *value, size_t size, bool wide) {
  return memcpy(&(*all)[attribute], value, size), size != (wide ? 8 : 4);
}

// TF32 keeps ten bits of a factor's fraction.
static float toTF32(float x) { return std::bit_cast<float>((std::bit_cast<unsigned>(x) + 0x1000) & ~0x1fffu); }

extern "C" {
int cublasLtCreate(void **handle) { return *handle = &ptx, 0; }
int cublasLtMatmulDescCreate(Attributes **op, unsigned compute, int type) { return *op = new Attributes{{computeType, compute}}, type; }
int cublasLtMatmulDescSetAttribute(Attributes *op, int which, const void *value, size_t size) { return set(op, which, value, size, which == biasPointer); }
int cublasLtMatmulDescDestroy(Attributes *op) { return delete op, 0; }
int cublasLtMatmulPreferenceCreate(Attributes **p) { return *p = new Attributes{{alignedA, 256}, {alignedB, 256}, {alignedC, 256}, {alignedD, 256}}, 0; }
int cublasLtMatmulPreferenceSetAttribute(Attributes *p, int which, const void *value, size_t size) { return set(p, which, value, size, which == maxWorkspace); }
int cublasLtMatmulPreferenceDestroy(Attributes *p) { return delete p, 0; }
int cublasLtMatrixLayoutCreate(Layout **layout, int type, size_t rows, size_t cols, size_t step) { return *layout = new Layout{rows, cols, step}, type; }
int cublasLtMatrixLayoutSetAttribute() { return 1; }
int cublasLtMatrixLayoutDestroy(Layout *layout) { return delete layout, 0; }

int cublasLtMatmulAlgoGetHeuristic(void *, void *, void *, void *, void *, void *, Attributes *p, int, Algorithm *algorithm, int *count) {
  *algorithm = {p->at(alignedA), p->at(alignedB), p->at(alignedC), p->at(alignedD), (*p)[maxWorkspace]};
  return *count = 1, 0;
}

int cublasLtMatmul(void *, Attributes *op, const float *alpha, const float *a, Layout *A, const float *b, Layout *B, const float *beta, const float *c,
                   Layout *C, float *d, Layout *D, Algorithm *algorithm, void *workspace, size_t workspaceBytes, void *) {
  bool turnA = (*op)[transposeA], turnB = (*op)[transposeB], tf32 = (*op)[computeType] == 77;
  auto *bias = (*op)[epilogue] == 4 ? reinterpret_cast<const float *>((*op)[biasPointer]) : nullptr;
  size_t depth = turnA ? A->rows : A->cols;
  REQUIRE(D->rows == (turnA ? A->cols : A->rows) && D->cols == (turnB ? B->rows : B->cols) && depth == (turnB ? B->cols : B->rows));
  REQUIRE(A->holds(a, algorithm->a) && B->holds(b, algorithm->b) && C->holds(c, algorithm->c) && D->holds(d, algorithm->d));
  REQUIRE(workspaceBytes >= algorithm->workspace && owns(CUdeviceptr(workspace), workspaceBytes));
  for (size_t j = 0; j < D->cols; j++)
    for (size_t i = 0; i < D->rows; i++) {
      double sum = 0;
      for (size_t k = 0; k < depth; k++) {
        float x = turnA ? a[i * A->step + k] : a[k * A->step + i], y = turnB ? b[k * B->step + j] : b[j * B->step + k];
        sum += tf32 ? toTF32(x) * toTF32(y) : x * y;
      }
      d[j * D->step + i] = *alpha * sum + (*beta ? *beta * c[j * C->step + i] : 0) + (bias ? bias[i] : 0);
    }
  return 0;
}
}

// gorgonia.org/cu is written for the headers of CUDA 12. With this folder first
// on the include path it also compiles against CUDA 13, which gave five calls
// more arguments. medspan makes none of the five.
#include_next <cuda.h>

#if CUDA_VERSION >= 13000 && !defined(MEDSPAN_CUDA_H)
#define MEDSPAN_CUDA_H

#undef cuCtxCreate
#undef cuMemAdvise
#undef cuMemPrefetchAsync
#undef cuGraphAddDependencies
#undef cuGraphGetEdges

// The driver still exports the earlier forms.
#define cuCtxCreate cuCtxCreate_v2
CUresult CUDAAPI cuCtxCreate(CUcontext *, unsigned, CUdevice);
CUresult CUDAAPI cuMemAdvise(CUdeviceptr, size_t, CUmem_advise, CUdevice);
CUresult CUDAAPI cuMemPrefetchAsync(CUdeviceptr, size_t, CUdevice, CUstream);
CUresult CUDAAPI cuGraphAddDependencies(CUgraph, const CUgraphNode *, const CUgraphNode *, size_t);
CUresult CUDAAPI cuGraphGetEdges(CUgraph, CUgraphNode *, CUgraphNode *, size_t *);

#endif

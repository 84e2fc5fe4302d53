//go:build gpu

package cuda

import (
	"errors"
	"fmt"
	"strings"
	"unsafe"

	"github.com/ebitengine/purego"
	"gorgonia.org/cu"

	"github.com/medspan/medspan/internal/engine/device"
)

// A matrix is row-major, with step values from one row to the next.
type matrix struct {
	start      pointer
	step       int
	transposed bool
}

func rowMajor(b device.Buffer, cols int) matrix { return matrix{start: addressOf(b), step: cols} }

func (m matrix) t() matrix { return matrix{m.start, m.step, !m.transposed} }

// alignment is that of the first value, in bytes. It can be small for one head's columns.
func (m matrix) alignment() int32 { return int32(min(m.start&-m.start, 256)) }

// A product is c = a·b, where c is rows×cols.
type product struct {
	c, a, b           matrix
	rows, cols, depth int
	// bias, if it is not 0, is added to each row.
	bias pointer
	// adds adds the product to c. exact forbids TF32.
	adds, exact bool
}

// blas is cuBLASLt, the part of cuBLAS that adds a bias as it multiplies. It is
// opened at run time, since cu's binding has neither that nor TF32.
type blas struct {
	handle                        uintptr
	chooseAlgorithm, matmul       function
	operation, layout, preference descriptorKind
	workspace                     buffer
}

type function struct {
	name    string
	address uintptr
}

// A descriptorKind holds the functions for one kind of cuBLASLt descriptor.
type descriptorKind struct{ create, set, destroy function }

// The values of cublasLt.h and cublas_api.h.
const (
	real32, compute32, computeTF32                       = 0, 68, 77
	transposeA, transposeB, epilogue, biasPointer        = 3, 4, 7, 8
	maxWorkspace, alignedA, alignedB, alignedC, alignedD = 1, 5, 6, 7, 8
	epilogueBias                                         = 4
)

// workspaceBytes is what NVIDIA recommends for an H100.
const workspaceBytes = 32 << 20

var errNoAlgorithm = errors.New("cuBLAS has no algorithm")

// openLibrary takes the newest cuBLAS that the driver and the GPU can run.
func openLibrary(capability int) (library uintptr, err error) {
	versions := []string{"13", "12"}
	if cu.Version() < 13000 || capability < 75 {
		versions = versions[1:]
	}
	var failures []error
	for _, version := range versions {
		if library, err = purego.Dlopen("libcublasLt.so."+version, purego.RTLD_NOW); err == nil {
			return library, nil
		}
		failures = append(failures, err)
	}
	return 0, fmt.Errorf("cuBLAS %s is needed: install it, or add its folder to LD_LIBRARY_PATH: %w", strings.Join(versions, " or "), errors.Join(failures...))
}

func openBLAS(capability int) (*blas, error) {
	library, err := openLibrary(capability)
	if err != nil {
		return nil, err
	}
	find := func(name string) function {
		address, missing := purego.Dlsym(library, "cublasLt"+name)
		err = errors.Join(err, missing)
		return function{"cublasLt" + name, address}
	}
	kindOf := func(name string) descriptorKind {
		return descriptorKind{find(name + "Create"), find(name + "SetAttribute"), find(name + "Destroy")}
	}
	create := find("Create")
	b := &blas{
		chooseAlgorithm: find("MatmulAlgoGetHeuristic"), matmul: find("Matmul"),
		operation: kindOf("MatmulDesc"), layout: kindOf("MatrixLayout"), preference: kindOf("MatmulPreference"),
	}
	q := &queue{err: err}
	q.invoke(create, uintptr(unsafe.Pointer(&b.handle)))
	if q.err == nil {
		b.workspace, q.err = allocate(workspaceBytes / 4)
	}
	return b, q.err
}

// invoke calls a function of cuBLASLt's.
//
//go:uintptrescapes
func (q *queue) invoke(f function, args ...uintptr) {
	q.do(f.name, func() error {
		const allocationFailed = 3
		switch status, _, _ := purego.SyscallN(f.address, args...); int32(status) {
		case 0:
			return nil
		case allocationFailed:
			return outOfMemory("its kernels do not fit")
		default:
			return fmt.Errorf("status %d", int32(status))
		}
	})
}

// A descriptor is an object of cuBLASLt's.
type descriptor struct {
	descriptorKind
	handle uintptr
}

func (q *queue) describe(c descriptorKind, args ...uintptr) *descriptor {
	var padded [4]uintptr // a function ignores the arguments that it does not have
	copy(padded[:], args)
	d := &descriptor{descriptorKind: c}
	q.invoke(c.create, uintptr(unsafe.Pointer(&d.handle)), padded[0], padded[1], padded[2], padded[3])
	return d
}

func (d *descriptor) close() {
	if d.handle != 0 {
		purego.SyscallN(d.destroy.address, d.handle)
	}
}

func set[T int32 | uint64 | pointer](q *queue, d *descriptor, attribute uintptr, value T) {
	q.invoke(d.set, d.handle, attribute, uintptr(unsafe.Pointer(&value)), unsafe.Sizeof(value))
}

// layout describes a matrix as cuBLAS sees it, which is as its transpose.
func (q *queue) layout(m matrix, rows, cols int) *descriptor {
	if m.transposed {
		rows, cols = cols, rows
	}
	return q.describe(q.blas.layout, real32, uintptr(cols), uintptr(rows), uintptr(m.step))
}

// operation describes cᵀ = bᵀ·aᵀ, so cuBLAS's A is b.
func (q *queue) operation(p product) *descriptor {
	compute := uintptr(compute32)
	if q.config.TF32 && !p.exact {
		compute = computeTF32
	}
	d := q.describe(q.blas.operation, compute, real32)
	if p.b.transposed {
		set(q, d, transposeA, int32(1))
	}
	if p.a.transposed {
		set(q, d, transposeB, int32(1))
	}
	if p.bias != 0 {
		set(q, d, epilogue, int32(epilogueBias))
		set(q, d, biasPointer, p.bias)
	}
	return d
}

func (q *queue) preference(p product) *descriptor {
	d := q.describe(q.blas.preference)
	set(q, d, maxWorkspace, uint64(workspaceBytes))
	set(q, d, alignedA, p.b.alignment())
	set(q, d, alignedB, p.a.alignment())
	set(q, d, alignedC, p.c.alignment())
	set(q, d, alignedD, p.c.alignment())
	return d
}

func (q *queue) multiply(p product) {
	operation, preference := q.operation(p), q.preference(p)
	a, b, c := q.layout(p.a, p.rows, p.depth), q.layout(p.b, p.depth, p.cols), q.layout(p.c, p.rows, p.cols)
	for _, d := range []*descriptor{operation, preference, a, b, c} {
		defer d.close()
	}
	var (
		choice      [12]uint64 // a cublasLtMatmulHeuristicResult_t, which starts with the algorithm
		choices     int32
		alpha, beta float32 = 1, 0
	)
	if p.adds {
		beta = 1
	}
	q.invoke(q.blas.chooseAlgorithm, q.blas.handle, operation.handle, b.handle, a.handle, c.handle, c.handle, preference.handle,
		1, uintptr(unsafe.Pointer(&choice)), uintptr(unsafe.Pointer(&choices)))
	if q.err == nil && choices == 0 {
		q.err = fmt.Errorf("%w for %d×%d by %d×%d", errNoAlgorithm, p.rows, p.depth, p.depth, p.cols)
	}
	const defaultStream = 0
	q.invoke(q.blas.matmul, q.blas.handle, operation.handle, uintptr(unsafe.Pointer(&alpha)), uintptr(p.b.start), b.handle, uintptr(p.a.start), a.handle,
		uintptr(unsafe.Pointer(&beta)), uintptr(p.c.start), c.handle, uintptr(p.c.start), c.handle,
		uintptr(unsafe.Pointer(&choice)), uintptr(q.blas.workspace.start), workspaceBytes, defaultStream)
}

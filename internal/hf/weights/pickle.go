package weights

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/nlpodyssey/gopickle/pickle"
	"github.com/nlpodyssey/gopickle/types"
	"github.com/nlpodyssey/safetensors"
)

// A storage is a run of values that tensors may share.
type storage struct {
	dtype        safetensors.DType
	start, count int
}

func (s *storage) place(start, size int) { s.start, s.count = start, size/int(s.dtype.Size()) }

type pickledTensor struct {
	*storage
	offset         int
	shape, strides []int
}

// A function stands in for one of PyTorch's. It may panic on wrong arguments.
type function func(args []any) any

func (f function) Call(args ...any) (any, error) { return f(args), nil }

// globals is all that a pickle may name, beside Python's plain containers.
// Nothing else can be called, so a file runs no code.
var globals = map[string]any{
	"torch._utils._rebuild_tensor_v2": function(rebuildTensor),
	"torch._utils._rebuild_parameter": function(func(args []any) any { return args[0] }),

	"torch.FloatStorage": safetensors.F32, "torch.HalfStorage": safetensors.F16,
	"torch.BFloat16Storage": safetensors.BF16, "torch.DoubleStorage": safetensors.F64,
	"torch.LongStorage": safetensors.I64, "torch.IntStorage": safetensors.I32, "torch.ShortStorage": safetensors.I16,
	"torch.CharStorage": safetensors.I8, "torch.ByteStorage": safetensors.U8, "torch.BoolStorage": safetensors.BOOL,
}

func findGlobal(module, name string) (any, error) {
	if global, ok := globals[module+"."+name]; ok {
		return global, nil
	}
	return nil, fmt.Errorf("%w: it asks for the Python code %.80q, which is never run: save the model's state_dict() alone, or as safetensors",
		errors.ErrUnsupported, module+"."+name)
}

func rebuildTensor(args []any) any {
	t := &pickledTensor{args[0].(*storage), nonNegative(args[1]), nonNegatives(args[2]), nonNegatives(args[3])}
	if len(t.shape) != len(t.strides) {
		panic("a tensor's strides do not match its shape")
	}
	return t
}

func nonNegative(number any) int {
	if number.(int) < 0 {
		panic("a tensor has a negative size or offset")
	}
	return number.(int)
}

func nonNegatives(tuple any) (all []int) {
	for _, number := range *tuple.(*types.Tuple) {
		all = append(all, nonNegative(number))
	}
	return all
}

// pickles reads pickles that follow one another, and collects their storages.
type pickles struct {
	*bytes.Reader
	opcode   byte // the last single byte that was read
	storages map[string]*storage
}

func newPickles(content []byte) *pickles {
	return &pickles{Reader: bytes.NewReader(content), storages: map[string]*storage{}}
}

func (p *pickles) next() (object any, err error) {
	defer func() { // gopickle too panics on some damaged files
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	u := pickle.NewUnpickler(p)
	u.FindClass, u.PersistentLoad = findGlobal, p.findStorage
	return u.Load()
}

// findStorage takes the tuple ("storage", class, key, device, count).
func (p *pickles) findStorage(id any) (any, error) {
	fields := *id.(*types.Tuple)
	key := fields[2].(string)
	if p.storages[key] == nil {
		p.storages[key] = &storage{dtype: fields[1].(safetensors.DType)}
	}
	return p.storages[key], nil
}

// The opcodes that a length follows. Those with 8 bytes belong to protocol 4.
const (
	lengthOf4 = "BTX\x8b"
	lengthOf8 = "\x8d\x8e\x95\x96"
)

func (p *pickles) checkSize() error { return checkHeader(int(p.Size()) - p.Len()) }

func (p *pickles) ReadByte() (_ byte, err error) {
	if err := p.checkSize(); err != nil {
		return 0, err
	}
	p.opcode, err = p.Reader.ReadByte()
	return p.opcode, err
}

// Read checks each length before gopickle sees it. gopickle allocates whatever a
// length says, so a damaged one would end the process.
func (p *pickles) Read(b []byte) (int, error) {
	if err := p.checkSize(); err != nil {
		return 0, err
	}
	n, err := p.Reader.Read(b)
	switch {
	case n == 4 && strings.IndexByte(lengthOf4, p.opcode) >= 0 && int64(binary.LittleEndian.Uint32(b)) > int64(p.Len()):
		return 0, io.ErrUnexpectedEOF
	case n == 8 && strings.IndexByte(lengthOf8, p.opcode) >= 0:
		return 0, fmt.Errorf("%w: the pickle's protocol is above 3: save it with torch.save's default", errors.ErrUnsupported)
	}
	p.opcode = 0
	return n, err
}

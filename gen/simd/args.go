package simd

import (
	"reflect"
	"strconv"
	"strings"
)

// Field points to a field of the loop's arguments, by a path such as "Decay" or "Tables.Mantissa.2", which may lead through a pointer.
// Read a float with Splat and an integer with LoadInt. An array's field points to its first element.
func (b *Builder) Field(name string) Ptr { return b.args.Ptr(U8).field(b.fields, name) }

// FieldOf is Field for the struct that p points to.
func FieldOf[Struct any](p Ptr, name string) Ptr { return p.field(reflect.TypeFor[Struct](), name) }

// Next points to the struct after the one that p points to.
func Next[Struct any](p Ptr) Ptr { return p.As(U8).At(int(reflect.TypeFor[Struct]().Size())) }

func (p Ptr) field(of reflect.Type, name string) Ptr {
	if first, rest, ok := strings.Cut(name, "."); ok {
		if t, offset := fieldOf(of, first); t.Kind() == reflect.Pointer {
			return Ptr{base: p.base, offset: p.offset + offset, kind: I64}.LoadInt().Ptr(U8).field(t.Elem(), rest)
		}
	}
	t, offset := fieldOf(of, name)
	for t.Kind() == reflect.Array {
		t = t.Elem()
	}
	return Ptr{base: p.base, offset: p.offset + offset, kind: kindOf(t)}
}

// Arg reads an integer or a bool of the loop's arguments.
func (b *Builder) Arg(name string) Int { return b.Field(name).LoadInt() }

// Pointer reads a slice or a pointer of the loop's arguments.
// Elements that are not numbers, such as slices, are seen as I64 words.
func (b *Builder) Pointer(name string) Ptr {
	t, offset := fieldOf(b.fields, name)
	kind := U8
	if t.Kind() != reflect.UnsafePointer {
		for t = t.Elem(); t.Kind() == reflect.Array; {
			t = t.Elem()
		}
		kind = kindOf(t)
	}
	return Ptr{base: b.args, offset: offset, kind: I64}.LoadInt().Ptr(kind)
}

// Len reads the length of a slice of the loop's arguments.
func (b *Builder) Len(name string) Int {
	t, offset := fieldOf(b.fields, name)
	require(t.Kind() == reflect.Slice, "%s is not a slice", name)
	return Ptr{base: b.args, offset: offset, kind: I64}.At(1).LoadInt()
}

func fieldOf(of reflect.Type, path string) (t reflect.Type, offset int) {
	t = of
	for name := range strings.SplitSeq(path, ".") {
		if index, err := strconv.Atoi(name); err == nil {
			t, offset = t.Elem(), offset+index*int(t.Elem().Size())
			continue
		}
		f, ok := t.FieldByName(name)
		require(ok, "%s has no field %s", t, name)
		for _, i := range f.Index {
			t, offset = t.Field(i).Type, offset+int(t.Field(i).Offset)
		}
	}
	return t, offset
}

func kindOf(t reflect.Type) Kind {
	switch t.Kind() {
	case reflect.Bool, reflect.Uint8:
		return U8
	case reflect.Int8, reflect.Uint16, reflect.Int32, reflect.Uint32, reflect.Float32, reflect.Float64:
		return Kind(t.Kind().String())
	}
	require(t.Size()%8 == 0, "a loop cannot read %s", t)
	return I64
}

// Cursor reads a pointer or slice of the loop's arguments into a variable.
func (b *Builder) Cursor(name string) Ptr { return b.Pointer(name).Var() }

// IsNil holds if a pointer argument is nil.
func (b *Builder) IsNil(name string) Test { return b.Pointer(name).Address().IsZero() }

// IfGiven runs body if a pointer argument is not nil.
func (b *Builder) IfGiven(name string, body func()) { b.If(b.IsNil(name).Not(), body) }

// SetFlag makes a bool argument true.
func (b *Builder) SetFlag(name string) { b.Field(name).StoreInt(b.Int(1)) }

// EitherWay writes body twice: for a bool argument that is false, and for one that is true.
func (b *Builder) EitherWay(name string, body func(set bool)) {
	b.IfElse(b.Arg(name).IsZero(), func() { body(false) }, func() { body(true) })
}

// nameArgument has the instruction that has just read p say which field that is, if p points into the loop's arguments.
func (p Ptr) nameArgument() {
	if b := p.base.b; p.base.register == b.args.register {
		b.code[len(b.code)-1].note = fieldAt(b.fields, p.offset)
	}
}

func fieldAt(t reflect.Type, offset int) string {
	for i := range t.NumField() {
		f := t.Field(i)
		switch inside := offset - int(f.Offset); {
		case inside < 0 || inside >= int(f.Type.Size()):
		case f.Type.Kind() == reflect.Struct:
			return fieldAt(f.Type, inside)
		case f.Type.Kind() == reflect.Slice && inside > 0:
			return "len(" + f.Name + ")"
		default:
			return f.Name
		}
	}
	return ""
}

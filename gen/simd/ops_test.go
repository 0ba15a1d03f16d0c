package simd

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"reflect"
	"slices"

	"github.com/wavg/wavg/internal/half"
)

// operands is the argument of every test loop. The program in run_test.go declares the same struct.
type operands struct {
	X, Y, Z, Out [2 * WideLanes]float32
	N            int
}

var input = func() (o operands) {
	for i := range o.X {
		o.X[i], o.Y[i], o.Z[i], o.Out[i] = float32(i-7)*0.7, float32(i*i%11)*0.7+0.1, 1/float32(i+3), -1
	}
	o.X[3], o.X[9], o.N = o.Y[3], 2.5, 11
	return o
}()

// An opCase is a loop, and the first 16 values that it should leave in Out.
type opCase struct {
	name string
	body func(*Builder)
	want func(i int) float32
}

func (c opCase) loop() Loop { return Loop{c.name, reflect.TypeFor[operands](), c.body} }

func loadWide(b *Builder, field string) Wide {
	return b.Wide(F32, func(i int) Vec { return b.Field(field).At(i).Load() })
}

func storeWide(b *Builder, w Wide) {
	for i, x := range w {
		b.Field("Out").At(i * b.Lanes(F32)).Store(x.As(F32))
	}
}

// Lane has lane i of w in every lane.
func (w Wide) Lane(i int) Vec {
	lanes := WideLanes / len(w)
	return w[i/lanes].Lane(i % lanes)
}

// Slide moves w up by n lanes, and fills the first n with the last n of before.
func (w Wide) Slide(before Wide, n int) Wide {
	lanes := WideLanes / len(w)
	both := append(append(Wide{}, before...), w...)
	slid := make(Wide, len(w))
	for i := range slid {
		from := len(w) + i - n/lanes
		slid[i] = both[from].Slide(both[max(from-1, 0)], n%lanes)
	}
	return slid
}

func acrossLanes(name string, f func(x, y Wide) Wide, want func(i int) float32) opCase {
	return opCase{name, func(b *Builder) { storeWide(b, f(loadWide(b, "X"), loadWide(b, "Y"))) }, want}
}

func byLane(name string, f func(x, y, z Vec) Vec, want func(x, y, z float32) float32) opCase {
	return opCase{name, func(b *Builder) {
		x, y, z := loadWide(b, "X"), loadWide(b, "Y"), loadWide(b, "Z")
		b.Interleave(len(x), func(i int) { x[i] = f(x[i], y[i], z[i]) })
		storeWide(b, x)
	}, func(i int) float32 { return want(input.X[i], input.Y[i], input.Z[i]) }}
}

// floatCases tries an operation on both kinds of float.
func floatCases(name string, f func(x, y, z Vec) Vec, want func(x, y, z float64) float64) []opCase {
	narrowed := func(x, y, z float32) float32 { return float32(want(float64(x), float64(y), float64(z))) }
	return []opCase{byLane(name+"32", f, narrowed), byLane(name+"64", func(x, y, z Vec) Vec {
		x0, x1 := x.Widen()
		y0, y1 := y.Widen()
		z0, z1 := z.Widen()
		return Narrow(f(x0, y0, z0), f(x1, y1, z1))
	}, narrowed)}
}

func condCases(name string, f func(x, y Vec) Cond, want func(x, y float64) bool) []opCase {
	return floatCases(name, func(x, y, z Vec) Vec { return f(x, y).Select(z, f(x, y).Not().Keep(y)) },
		func(x, y, z float64) float64 { return map[bool]float64{true: z, false: y}[want(x, y)] })
}

func bitsCase(name string, k Kind, f func(x, y Vec) Vec, want func(x, y uint32) uint32) opCase {
	return byLane(name, func(x, y, _ Vec) Vec { return f(x.As(k), y.As(k)) },
		func(x, y, _ float32) float32 {
			return math.Float32frombits(want(math.Float32bits(x), math.Float32bits(y)))
		})
}

func intCase(name string, f func(b *Builder, n Int) Int, want int) opCase {
	return opCase{name, func(b *Builder) {
		n := f(b, b.Arg("N"))
		storeWide(b, b.Wide(F32, func(int) Vec { return n.Splat(I32).ToFloat() }))
	}, func(int) float32 { return float32(want) }}
}

func opCases() []opCase {
	return slices.Concat(arithmeticCases(), integerCases(), laneCases(), memoryCases(), scalarCases())
}

func arithmeticCases() []opCase {
	return slices.Concat(
		floatCases("Add", func(x, y, _ Vec) Vec { return x.Add(y) }, func(x, y, _ float64) float64 { return x + y }),
		floatCases("Sub", func(x, y, _ Vec) Vec { return x.Sub(y) }, func(x, y, _ float64) float64 { return x - y }),
		floatCases("Mul", func(x, y, _ Vec) Vec { return x.Mul(y) }, func(x, y, _ float64) float64 { return x * y }),
		floatCases("Div", func(x, y, _ Vec) Vec { return x.Const(3).Div(y) }, func(x, y, _ float64) float64 { return 3 / y }),
		floatCases("Sqrt", func(x, _, _ Vec) Vec { return x.Abs().Sqrt().Neg() }, func(x, _, _ float64) float64 { return -math.Sqrt(math.Abs(x)) }),
		floatCases("Clamp", func(x, y, z Vec) Vec { return x.Sqrt().Max(y).Min(x.Const(3)) }, func(x, y, z float64) float64 { return min(max(math.Sqrt(x), y), 3) }),
		floatCases("MulAdd", Vec.MulAdd, math.FMA),
		floatCases("NegMulAdd", Vec.NegMulAdd, func(x, y, z float64) float64 { return math.FMA(-x, y, z) }),
		floatCases("ConstFactor", func(x, _, z Vec) Vec { return x.MulAdd(x.Const(2), z).Max(z) }, func(x, _, z float64) float64 { return max(2*x+z, z) }),
		floatCases("ConstAddend", func(x, y, _ Vec) Vec { return x.MulAdd(y, x.Const(2)).Max(x).Max(y) }, func(x, y, _ float64) float64 { return max(x*y+2, x, y) }),
		condCases("Eq", Vec.Eq, func(x, y float64) bool { return x == y }),
		condCases("Less", Vec.Less, func(x, y float64) bool { return x < y }),
		condCases("LessEq", Vec.LessEq, func(x, y float64) bool { return x <= y }),
		condCases("Greater", Vec.Greater, func(x, y float64) bool { return x > y }),
		condCases("GreaterEq", Vec.GreaterEq, func(x, y float64) bool { return x >= y }),
		condCases("NaN", func(x, y Vec) Cond { return x.Sqrt().IsNaN().Or(x.Eq(y)) }, func(x, y float64) bool { return x < 0 || x == y }),
		condCases("Logic", func(x, y Vec) Cond { return x.NotEq(y).AndNot(x.Less(x.Const(0))).And(x.Less(y)) }, func(x, y float64) bool { return x >= 0 && x < y }),
	)
}

func integerCases() []opCase {
	return []opCase{
		bitsCase("IntArithmetic", I32, func(x, y Vec) Vec { return x.Add(y).Mul(x).Sub(y).Shr(9) }, func(x, y uint32) uint32 { return uint32(int32((x+y)*x-y) >> 9) }),
		bitsCase("Signed", I32, func(x, y Vec) Vec { return x.Max(y).Sub(x.Min(y).Shr(1)) }, func(x, y uint32) uint32 { return uint32(max(int32(x), int32(y)) - min(int32(x), int32(y))>>1) }),
		bitsCase("Unsigned", U32, func(x, y Vec) Vec { return x.Max(y).Sub(x.Min(y).Shr(1)) }, func(x, y uint32) uint32 { return max(x, y) - min(x, y)>>1 }),
		bitsCase("Bitwise", U32, func(x, y Vec) Vec { return y.Or(y.Shl(3).And(x)).Xor(y.Shr(2)) }, func(x, y uint32) uint32 { return (y | y<<3&x) ^ y>>2 }),
		bitsCase("IntLess", I32, func(x, y Vec) Vec { return x.Less(y).And(x.NotEq(x.Const(0))).Select(x, y) }, func(x, y uint32) uint32 {
			return map[bool]uint32{true: x, false: y}[int32(x) < int32(y) && x != 0]
		}),
	}
}

func laneCases() []opCase {
	cases := []opCase{
		acrossLanes("Lane", func(x, _ Wide) Wide { return slices.Repeat(Wide{x.Lane(14).Add(x.Lane(0))}, len(x)) }, func(int) float32 { return input.X[14] + input.X[0] }),
		{"LoadWidened", func(b *Builder) {
			storeWide(b, b.Wide(F64, func(i int) Vec { return b.Field("Y").At(i).LoadWidened() }).Narrow())
		}, func(i int) float32 { return input.Y[i] }},
		acrossLanes("MulAddLane", func(x, _ Wide) Wide {
			sum := x[0].Const(2).MulAddLane(x[0], 1, x[0].Const(0))
			return slices.Repeat(Wide{x[0].Const(4).MulAddLane(x[0], 2, sum)}, len(x))
		}, func(int) float32 { return 4*input.X[2] + 2*input.X[1] }),
		acrossLanes("Lane64", func(x, _ Wide) Wide { return slices.Repeat(Wide{x.Widen().Lane(15)}, 2*len(x)).Narrow() }, func(int) float32 { return input.X[15] }),
		acrossLanes("Reduce", func(x, _ Wide) Wide { return slices.Repeat(Wide{x.Reduce(Vec.Add)}, len(x)) }, func(int) float32 {
			sums := input.X
			for i := range WideLanes - 1 {
				left := WideLanes - 1 - i
				sums[left-1<<(bits.Len(uint(left))-1)] += sums[left]
			}
			return sums[0]
		}),
		acrossLanes("Reducer", func(x, y Wide) Wide {
			maxima := x[0].b.Reducer()([]Wide{x, y, y, y}, Vec.Max)
			return slices.Repeat(Wide{maxima.Shuffle(func(lane int) int { return lane % Abreast })}, len(x))
		}, func(i int) float32 {
			return slices.Max(either(i%Abreast == 0, input.X[:WideLanes], input.Y[:WideLanes]))
		}),
		acrossLanes("Reduce64", func(_, y Wide) Wide { return slices.Repeat(Wide{y.Widen().Reduce(Vec.Max)}, 2*len(y)).Narrow() }, func(int) float32 { return slices.Max(input.Y[:WideLanes]) }),
	}
	cases = append(cases, opCase{"Lookup", func(b *Builder) {
		for i := range WideLanes {
			b.Field("Z").At(i).StoreFirst(b.Field("X").At(i % 8).Splat())
		}
		entry := b.Field("Z").Lookup()
		storeWide(b, b.Wide(F32, func(i int) Vec { return entry(b.Field("Y").At(i).Load()) }))
	}, func(i int) float32 { return input.X[math.Float32bits(input.Y[i])%8] }}, opCase{"Transpose", func(b *Builder) {
		right := b.F32(1)
		for _, kind := range []Kind{F32, F64} {
			rows := make([]Vec, b.Lanes(kind))
			for row := range rows {
				rows[row] = b.Table(kind, func(column int) float64 { return float64(100*row + column) })
			}
			for row, x := range Transpose(rows) {
				right = x.Eq(b.Table(kind, func(column int) float64 { return float64(100*column + row) })).Keep(right.As(kind)).As(F32)
			}
		}
		storeWide(b, b.Wide(F32, func(int) Vec { return right }))
	}, func(int) float32 { return 1 }})
	for _, set := range []uint32{0, 0xffff, 0x3210, 0x7654, 0xba98, 0xfedc} {
		cases = append(cases, compressCase(set))
	}
	for n := 1; n < WideLanes; n++ {
		want := func(i int) float32 { return slices.Concat(input.Y[:WideLanes], input.X[:])[WideLanes+i-n] }
		cases = append(cases,
			acrossLanes(fmt.Sprint("Slide", n, "Of32"), func(x, y Wide) Wide { return x.Slide(y, n) }, want),
			acrossLanes(fmt.Sprint("Slide", n, "Of64"), func(x, y Wide) Wide { return x.Widen().Slide(y.Widen(), n).Narrow() }, want))
	}
	return cases
}

// compressCase stores the lanes of Y that are in a set, one after another, over zeros.
func compressCase(set uint32) opCase {
	var want []float32
	for lane, y := range input.Y[:WideLanes] {
		if set>>lane&1 != 0 {
			want = append(want, y)
		}
	}
	return opCase{fmt.Sprintf("Compress%04x", set), func(b *Builder) {
		storeWide(b, b.Wide(F32, func(int) Vec { return b.F32(0) }))
		to := b.Field("Out").Var()
		for i, y := range loadWide(b, "Y") {
			own := b.Table(U32, func(lane int) float64 { return float64(int(1) << (i*b.Lanes(F32) + lane)) })
			kept, n := b.U32(set).HasBit(own).Compress(y)
			to.Store(kept)
			to.Advance(n)
		}
	}, func(i int) float32 { return slices.Concat(want, make([]float32, WideLanes))[i] }}
}

func memoryCases() []opCase {
	var cases []opCase
	for k, per := range map[Kind]int{F32: 1, F64: 2} {
		for n := -1; n <= WideLanes/per; n++ {
			eachPart := func(name string, move func(p Part, from, to Ptr), outside float32) opCase {
				return opCase{fmt.Sprint(name, k, "Of", n+1), func(b *Builder) {
					for i := 0; i < WideLanes/per; i += b.Lanes(k) {
						move(b.Part(k, b.Int(n), i), b.Field("Y").As(k).At(i), b.Field("Out").As(k).At(i))
					}
				}, func(i int) float32 { return map[bool]float32{true: input.Y[i], false: outside}[i < n*per] }}
			}
			cases = append(cases,
				eachPart("LoadPart", func(p Part, from, to Ptr) { to.Store(p.Load(from)) }, 0),
				eachPart("StorePart", func(p Part, from, to Ptr) { p.Store(to, from.Load()) }, -1))
		}
	}
	for n := range WideLanes {
		cases = append(cases, opCase{fmt.Sprint("HalfPartOf", n), func(b *Builder) {
			for i := 0; i < WideLanes; i += b.Lanes(F64) {
				x := b.HalfPart(b.Int(n/2), i).LoadWidened(b.Field("Y").At(i))
				b.HalfPart(b.Int(n), i).StoreNarrowed(b.Field("Out").At(i), x)
			}
		}, func(i int) float32 {
			return map[bool]float32{true: input.Y[i]}[i < n/2] + map[bool]float32{false: -1}[i < n]
		}})
	}
	cases = append(cases, opCase{"RoundAndStoreBytes", func(b *Builder) {
		var xs []Vec
		for i := 0; i < len(input.X); i += b.Lanes(F32) {
			xs = append(xs, b.Field("X").At(i).Load().Round())
		}
		bytes := b.Field("Z").As(I8)
		bytes.StoreBytes(xs)
		storeWide(b, b.Wide(F32, func(i int) Vec {
			return bytes.At(i+WideLanes).Load().ToFloat().MulAdd(b.F32(100), bytes.At(i).Load().ToFloat())
		}))
	}, func(i int) float32 {
		return float32(100*math.RoundToEven(float64(input.X[i+WideLanes])) + math.RoundToEven(float64(input.X[i])))
	}})
	cases = append(cases, opCase{"Indexed", func(b *Builder) {
		lanes, n := b.Lanes(F32), b.Int(0).Var()
		b.DoWhile(func() {
			x := b.Field("X").Indexed(n).At(1).Load()
			n.Step(lanes) // which keeps the load from being folded into the addition
			b.Field("Out").Indexed(n).At(-lanes).Store(x.Add(b.Field("Y").Indexed(n).Load().Sub(b.Field("Y").Add(n).Load())))
		}, n.Less(b.Int(WideLanes)))
	}, func(i int) float32 { return input.X[i+1] }})
	for k, size := range map[Kind]int{U8: 8, U16: 16} {
		cases = append(cases, opCase{"Load" + string(k), func(b *Builder) {
			storeWide(b, b.Wide(F32, func(i int) Vec { return b.Field("Y").As(k).At(i).Load().As(I32).ToFloat() }))
		}, func(i int) float32 {
			return float32(math.Float32bits(input.Y[i*size/32]) >> (i * size % 32) % (1 << size))
		}})
	}
	return append(append(cases, narrowCases()...), opCase{"OneByOne", func(b *Builder) {
		from, to := b.Field("X").Add(b.Arg("N")).Var(), b.Field("Out").Var()
		b.Repeat(b.Int(WideLanes/2), func() {
			from.Prefetch()
			to.StoreFirst(from.Splat())
			to.At(1).StoreInt(from.At(1).LoadInt())
			from.Step(2)
			to.Advance(b.Int(2))
		})
	}, func(i int) float32 { return input.X[input.N+i] }})
}

// narrowCases store to Z and load again.
func narrowCases() []opCase {
	through := func(k Kind, before, after func(x Vec) Vec) func(*Builder) {
		return func(b *Builder) {
			for i, x := range loadWide(b, "X") {
				b.Field("Z").As(k).At(i * b.Lanes(F32)).Store(before(x))
			}
			storeWide(b, b.Wide(F32, func(i int) Vec { return after(b.Field("Z").As(k).At(i).Load()) }))
		}
	}
	same := func(x Vec) Vec { return x }
	return []opCase{
		{"StoreF16", through(F16, same, same), func(i int) float32 { return half.FromFloat16(half.ToFloat16(input.X[i])) }},
		{"StoreU16", through(U16, func(x Vec) Vec { return x.As(U32).Shr(16) }, func(x Vec) Vec { return x.Shl(16) }),
			func(i int) float32 { return math.Float32frombits(math.Float32bits(input.X[i]) &^ 0xffff) }},
		{"LoadBF16", func(b *Builder) {
			storeWide(b, b.Wide(F32, func(i int) Vec { return b.Field("Y").As(BF16).At(i).Load() }))
		}, func(i int) float32 { return math.Float32frombits(math.Float32bits(input.Y[i/2]) >> (i % 2 * 16) << 16) }},
		{"LoadI8", func(b *Builder) {
			storeWide(b, b.Wide(F32, func(i int) Vec { return b.Field("Y").As(I8).At(i).Load().ToFloat() }))
		}, func(i int) float32 { return float32(int8(math.Float32bits(input.Y[i/4]) >> (i % 4 * 8))) }},
	}
}

// flagsCase takes the flags of the bytes of X. It weighs each 16 of them apart, so that the total fits a float32.
func flagsCase(size int, significant int64) opCase {
	data, _ := binary.Append(nil, binary.LittleEndian, input.X[:WideLanes])
	want := 0
	for i := 0; i < len(data); i++ {
		if flag := i / size; data[i]&byte(significant>>(i%8*8)) != 0 {
			want, i = want+1<<(flag%16), (flag+1)*size-1
		}
	}
	return intCase(fmt.Sprint("Flags", size), func(b *Builder, _ Int) Int {
		total, lanes, scratch := b.Int(0).Var(), b.Lanes(U8)/size, b.Field("Z").As(U16)
		for i, x := range loadWide(b, "X") {
			scratch.As(I64).StoreInt(x.Flags(b.I64(significant).Var(), size).Times(1 << (i * lanes % 16)))
			for word := range 4 {
				total = total.Add(scratch.At(word).LoadInt())
			}
		}
		return total
	}, want)
}

func scalarCases() []opCase {
	n := input.N
	return []opCase{
		intCase("Scalars", func(b *Builder, n Int) Int {
			return n.Times(5).Sub(n.Times(8)).Mul(n).And(b.Int(-3)).Plus(-5000).Add(n)
		}, (n*5-n*8)*n&-3-5000+n),
		intCase("Limits", func(b *Builder, n Int) Int { return n.Min(b.Int(7)).Add(n.Max(b.Int(-20))).Min(n.Times(9)) }, 7+n),
		intCase("WordFlags", func(b *Builder, _ Int) Int { // of 64 flags, in which each multiple of 3 or of 7 is set
			total, lanes, stored := b.Int(0), b.Lanes(I64), b.Field("Z").As(U16)
			for first := 0; first < 64; first += 8 * lanes {
				var xs [8]Vec
				for i := range xs {
					xs[i] = b.Table(I64, func(lane int) float64 {
						flag := first + i*lanes + lane
						return either(flag%3 == 0 || flag%7 == 0, float64(int(2)<<(flag%50)), 1)
					}).Var()
				}
				stored.At(first / 16).As(I64).StoreInt(WordFlags(xs, b.I64(-2).Var()))
			}
			for i := range 4 {
				total = total.Add(stored.At(i).LoadInt().Times(i + 1))
			}
			return total
		}, func() (total int) {
			for flag := range 64 {
				total += either(flag%3 == 0 || flag%7 == 0, 1<<(flag%16)*(flag/16+1), 0)
			}
			return total
		}()),
		intCase("Bits", func(b *Builder, n Int) Int {
			return n.Exp2().Add(n.Plus(52).Exp2().Shr(50)).Add(n.Times(-1).OnesCount())
		}, 1<<n+1<<(n+2)+bits.OnesCount64(uint64(-n))),
		flagsCase(1, 0x7f7f7f7f7f7f7f7f), flagsCase(4, 0x0080000000800000), flagsCase(8, 0x0080000000000000),
		intCase("Branches", func(b *Builder, n Int) Int {
			sum, i := b.Int(0).Var(), b.Int(0).Var()
			b.While(i.Less(n), func() {
				b.IfElse(i.And(b.Int(1)).IsZero(), func() { sum.Step(1) }, func() { sum.Step(100) })
				b.Rarely(i.Splat(I32).Eq(b.Table(I32, func(lane int) float64 { return float64(lane*50 - 145) })).Any(), func() { sum.Step(10000) })
				b.If(i.AtLeast(9), func() { sum.Step(1000) })
				i.Step(1)
			})
			return sum
		}, 6+500+10000+2000),
		intCase("SpilledInts", func(b *Builder, n Int) Int {
			var many []Int
			for i := range 40 {
				many = append(many, n.Plus(i))
			}
			for _, m := range many {
				n = n.Add(m)
			}
			return n
		}, 41*n+780),
		byLane("SpilledVecs", func(x, y, _ Vec) Vec {
			var many []Cond
			for i := range 40 {
				many = append(many, x.Greater(x.Const(float64(i)/8)))
			}
			sum := x.Const(0)
			for _, c := range many {
				sum = sum.Add(c.Keep(x.Const(1)))
			}
			return sum
		}, func(x, _, _ float32) float32 { return float32(min(max(math.Ceil(float64(x)*8), 0), 40)) }),
	}
}

package main

import "testing"

const listing = `0000000000001000 <main.main>:
    1000:      	b.ge	0x1000 <main.main>

0000000000002000 <example.com/wavg.sumNEON.abi0>:
    2000:      	ldr	x0, [sp, #0x8]
    2004:      	ldr	q1, [x0]
    2008:      	cbnz	x2, 0x201c <example.com/wavg.sumNEON.abi0+0x1c>
    200c:      	fadd	v0.4s, v0.4s, v1.4s
    2010:      	b.ge	0x2004 <example.com/wavg.sumNEON.abi0+0x4>
    2014:      	b.ge	0x2000 <example.com/wavg.sumNEON.abi0>
    2018:      	ret
    201c:      	b	0x200c <example.com/wavg.sumNEON.abi0+0xc>
`

func TestFindsOnlyTheInnerLoop(t *testing.T) {
	found := functions([]byte(listing))
	if len(found) != 1 || found[0].name != "sum" {
		t.Fatalf("found %v", found)
	}
	const want = "start:\nldr\tq1, [x0]\ncbnz\tx2, start\nfadd\tv0.4s, v0.4s, v1.4s\nb.ge\tstart\n"
	if loops := found[0].innerLoops(); len(loops) != 1 || loops[0].String() != want || loops[0].vectorInstructions() != 2 {
		t.Errorf("the loops are %q", loops)
	}
}

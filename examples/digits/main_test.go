package main

import "testing"

func TestLearnsTheDigits(t *testing.T) {
	if raw, averaged := experiment(load()); !(raw > 0.85 && averaged > 0.9) {
		t.Errorf("the accuracy is %.3f raw and %.3f averaged", raw, averaged)
	}
}

package main

import (
	"io"
	"slices"
	"testing"
)

func TestLearnsTheDigits(t *testing.T) {
	for _, r := range compare(io.Discard) {
		if !(r.last > 0.85 && r.averaged > 0.9) {
			t.Errorf("%s: the accuracy is %.3f with the last weights and %.3f averaged", r.pooling, r.last, r.averaged)
		}
	}
}

func TestLearnsThePooling(t *testing.T) {
	for pooling, tensors := range map[pooling][]int{gem: {power}, attention: {attentionW, attentionBias, attentionV}} {
		net, untrained := newModel(pooling), newModel(pooling)
		train(io.Discard, net, load()[:2*batchSize], 1)
		for _, i := range tensors {
			if slices.Equal(net.params[i], untrained.params[i]) {
				t.Errorf("%s: tensor %d has not moved", pooling, i)
			}
		}
	}
}

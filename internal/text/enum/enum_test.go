package enum

import (
	"fmt"
	"testing"
)

func TestNames(t *testing.T) {
	sides, side := Of[int]("side", "left", "right"), 0
	if err := sides.Unmarshal(&side, []byte("Right")); err != nil || sides.String(side) != "right" {
		t.Errorf("got %d, %v", side, err)
	}
	if err := sides.Unmarshal(&side, []byte("up")); fmt.Sprint(err) != `unknown side "up": use one of left, right` || side != 1 {
		t.Errorf("got %d, %v", side, err)
	}
	for _, stray := range []int{-1, 2} {
		if _, err := sides.Marshal(stray); fmt.Sprint(err) != fmt.Sprint("unknown side ", stray) {
			t.Errorf("got %v", err)
		}
	}
}

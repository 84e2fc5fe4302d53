package server

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

var loadTime = flag.Duration("load", time.Second, "how long TestLoad runs; from a minute on, it also checks that memory is flat")

// An exchange is a request, and the answer that it gets from an idle server.
type exchange struct{ request, answer string }

// serialExchanges has mostly short notes, and some of many batches. Their
// mentions are too many for the linker's cache, so that the encoder stays busy.
func serialExchanges(t *testing.T, url string, n int) (all []exchange) {
	random := rand.New(rand.NewPCG(1, 1))
	words := strings.Fields("Refiere Tiene tos fiebre diabetes dolor torácico náusea sin cambios y . , ( ) 😷")
	for i := range n {
		var text strings.Builder
		for range []int{5, 12, 30, 600}[max(0, i%16-12)] {
			if word := words[random.IntN(len(words))]; random.IntN(3) == 0 {
				fmt.Fprintf(&text, "%s%c%c ", word, 'a'+random.IntN(26), 'a'+random.IntN(26))
			} else {
				text.WriteString(word + " ")
			}
		}
		request, err := json.Marshal(medspan.Document{ID: fmt.Sprint(i), Text: text.String()})
		fixture.Check(t, err)
		answer, err := ask(t.Context(), http.DefaultClient, "POST", url, string(request))
		fixture.Check(t, err)
		if !strings.HasPrefix(answer, "200") {
			t.Fatal(answer)
		}
		all = append(all, exchange{string(request), answer})
	}
	return all
}

// memory returns the megabytes of the live heap, and on Linux the resident ones.
func memory() (heap, resident float64) {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	status, _ := os.ReadFile("/proc/self/status")
	if match := regexp.MustCompile(`VmRSS:\s*(\d+)`).FindSubmatch(status); match != nil {
		resident, _ = strconv.ParseFloat(string(match[1]), 64)
	}
	return float64(stats.HeapAlloc) / (1 << 20), resident / (1 << 10)
}

// TestLoad runs 32 clients, a quarter of which give up on their requests at random moments.
func TestLoad(t *testing.T) {
	const clients, samples = 32, 10
	goroutines, long := runtime.NumGoroutine(), *loadTime >= time.Minute
	t.Run("clients", func(t *testing.T) {
		url, _ := start(t, newService(t))
		exchanges := serialExchanges(t, url+"/annotate", map[bool]int{false: 64, true: 2048}[long])
		client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients}}
		defer client.CloseIdleConnections()
		defer http.DefaultClient.CloseIdleConnections()

		var answered, cancelled atomic.Int64
		var running sync.WaitGroup
		end := time.Now().Add(*loadTime)
		for i := range clients {
			running.Go(func() {
				for random := rand.New(rand.NewPCG(2, uint64(i))); time.Now().Before(end) && !t.Failed(); {
					e, timeout := exchanges[random.IntN(len(exchanges))], longTimeout
					if i%4 == 0 {
						timeout = time.Duration(random.IntN(60_000)) * time.Microsecond
					}
					ctx, cancel := context.WithTimeout(t.Context(), timeout)
					answer, err := ask(ctx, client, "POST", url+"/annotate", e.request)
					cancel()
					switch {
					case err == nil && answer == e.answer:
						answered.Add(1)
					case i%4 == 0 && err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded):
						cancelled.Add(1)
					default:
						t.Errorf("got  %.300s%v\nwant %.300s", answer, err, e.answer)
					}
				}
			})
		}
		var heaps, residents []float64
		for i := 0; i < samples && long && !t.Failed(); i++ {
			time.Sleep(time.Until(end) / time.Duration(samples-i+1))
			heap, resident := memory()
			heaps, residents = append(heaps, heap), append(residents, resident)
		}
		running.Wait()
		t.Logf("%d answers equal to the serial ones, %d cancelled\nlive heap, MB: %.1f\nresident, MB: %.0f", answered.Load(), cancelled.Load(), heaps, residents)
		for _, series := range [][]float64{heaps, residents} {
			if len(series) == samples && slices.Min(series[samples/2:]) > 1.1*slices.Max(series[:samples/2]) {
				t.Errorf("memory grows: %.1f", series)
			}
		}
	})
	for wait := time.Millisecond; runtime.NumGoroutine() > goroutines; wait *= 2 {
		time.Sleep(wait)
		if wait > 5*time.Second {
			stacks := make([]byte, 1<<20)
			t.Fatalf("goroutines are left:\n%s", stacks[:runtime.Stack(stacks, true)])
		}
	}
}

package cpu

//go:generate go run -C asm . -out ../avx2_amd64.s -stubs ../avx2_amd64.go -pkg cpu
//go:generate go run -C asm . -avx512 -out ../avx512_amd64.s -stubs ../avx512_amd64.go -pkg cpu
//go:generate go run -C asm ./neon ..

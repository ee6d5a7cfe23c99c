; CRC, AES, SHA and carry-less products give the known answers.
; FLAGS: -mattr=+crc,+crypto
; PRINTS: cbf43926 e3069283 63636363 40000001 f

@format = constant [16 x i8] c"%x %x %x %x %x\0A\00"

declare i32 @printf(ptr, ...)

define i32 @main() {
  ; The text "123456789".
  %start = call i32 @llvm.aarch64.crc32x(i32 -1, i64 u0x3837363534333231)
  %end = call i32 @llvm.aarch64.crc32b(i32 %start, i32 57)
  %crc = xor i32 %end, -1
  %first = call i32 @llvm.aarch64.crc32cw(i32 -1, i32 u0x34333231)
  %second = call i32 @llvm.aarch64.crc32cw(i32 %first, i32 u0x38373635)
  %third = call i32 @llvm.aarch64.crc32cb(i32 %second, i32 57)
  %castagnoli = xor i32 %third, -1

  %substituted = call <16 x i8> @llvm.aarch64.crypto.aese(<16 x i8> splat (i8 5), <16 x i8> splat (i8 5))
  %mixed = call <16 x i8> @llvm.aarch64.crypto.aesmc(<16 x i8> %substituted)
  %columns = bitcast <16 x i8> %mixed to <4 x i32>
  %column = extractelement <4 x i32> %columns, i32 3
  %rotated = call i32 @llvm.aarch64.crypto.sha1h(i32 5)
  %product = call <16 x i8> @llvm.aarch64.neon.pmull64(i64 3, i64 5)
  %words = bitcast <16 x i8> %product to <4 x i32>
  %low = extractelement <4 x i32> %words, i32 0
  call i32 (ptr, ...) @printf(ptr @format, i32 %crc, i32 %castagnoli, i32 %column, i32 %rotated, i32 %low)
  ret i32 0
}

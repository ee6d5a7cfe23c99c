; Every floating-point comparison and every minimum and maximum gives the specified answer for NaNs of either sign,
; signed zeros and infinities.
; RUN

@message = private constant [35 x i8] c"check %d: got %llx, expected %llx\0A\00"
declare i32 @printf(ptr, ...)
declare void @exit(i32)

define internal void @check(i32 %id, i64 %got, i64 %want) noinline {
  %ok = icmp eq i64 %got, %want
  br i1 %ok, label %good, label %bad
bad:
  %n = call i32 (ptr, ...) @printf(ptr @message, i32 %id, i64 %got, i64 %want)
  call void @exit(i32 1)
  unreachable
good:
  ret void
}

define internal i64 @hide(i64 %x) noinline {
  %p = alloca i64
  store volatile i64 %x, ptr %p
  %r = load volatile i64, ptr %p
  ret i64 %r
}
declare double @llvm.minnum.f64(double, double)
declare double @llvm.maxnum.f64(double, double)
declare double @llvm.minimum.f64(double, double)
declare double @llvm.maximum.f64(double, double)
declare double @llvm.minimumnum.f64(double, double)
declare double @llvm.maximumnum.f64(double, double)
declare float @llvm.minnum.f32(float, float)
declare float @llvm.maxnum.f32(float, float)
declare float @llvm.minimum.f32(float, float)
declare float @llvm.maximum.f32(float, float)
declare float @llvm.minimumnum.f32(float, float)
declare float @llvm.maximumnum.f32(float, float)
@inputs_double = internal global [10 x i64] [i64 0, i64 -9223372036854775808, i64 4607182418800017408, i64 -4616189618054758400, i64 4612811918334230528, i64 9218868437227405312, i64 -4503599627370496, i64 9221120237041090560, i64 -2251799813685248, i64 1]

define i64 @values_double(i64 %wa, i64 %wb) noinline {
  %ia = bitcast i64 %wa to i64
  %ib = bitcast i64 %wb to i64
  %a = bitcast i64 %ia to double
  %b = bitcast i64 %ib to double
  %coeq = fcmp oeq double %a, %b
  %zoeq = zext i1 %coeq to i64
  %cogt = fcmp ogt double %a, %b
  %zogt = zext i1 %cogt to i64
  %coge = fcmp oge double %a, %b
  %zoge = zext i1 %coge to i64
  %colt = fcmp olt double %a, %b
  %zolt = zext i1 %colt to i64
  %cole = fcmp ole double %a, %b
  %zole = zext i1 %cole to i64
  %cone = fcmp one double %a, %b
  %zone = zext i1 %cone to i64
  %cord = fcmp ord double %a, %b
  %zord = zext i1 %cord to i64
  %cueq = fcmp ueq double %a, %b
  %zueq = zext i1 %cueq to i64
  %cugt = fcmp ugt double %a, %b
  %zugt = zext i1 %cugt to i64
  %cuge = fcmp uge double %a, %b
  %zuge = zext i1 %cuge to i64
  %cult = fcmp ult double %a, %b
  %zult = zext i1 %cult to i64
  %cule = fcmp ule double %a, %b
  %zule = zext i1 %cule to i64
  %cune = fcmp une double %a, %b
  %zune = zext i1 %cune to i64
  %cuno = fcmp uno double %a, %b
  %zuno = zext i1 %cuno to i64
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %zoeq
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %zogt
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %zoge
  %fm3 = mul i64 %fs2, 33
  %fs3 = add i64 %fm3, %zolt
  %fm4 = mul i64 %fs3, 33
  %fs4 = add i64 %fm4, %zole
  %fm5 = mul i64 %fs4, 33
  %fs5 = add i64 %fm5, %zone
  %fm6 = mul i64 %fs5, 33
  %fs6 = add i64 %fm6, %zord
  %fm7 = mul i64 %fs6, 33
  %fs7 = add i64 %fm7, %zueq
  %fm8 = mul i64 %fs7, 33
  %fs8 = add i64 %fm8, %zugt
  %fm9 = mul i64 %fs8, 33
  %fs9 = add i64 %fm9, %zuge
  %fm10 = mul i64 %fs9, 33
  %fs10 = add i64 %fm10, %zult
  %fm11 = mul i64 %fs10, 33
  %fs11 = add i64 %fm11, %zule
  %fm12 = mul i64 %fs11, 33
  %fs12 = add i64 %fm12, %zune
  %fm13 = mul i64 %fs12, 33
  %fs13 = add i64 %fm13, %zuno
  ret i64 %fs13
}
; Hashes f(a, b) over every ordered pair from a table.

define internal i64 @sweep64(ptr %f, ptr %table, i64 %n) noinline {
entry:
  %total = mul i64 %n, %n
  br label %loop
loop:
  %k = phi i64 [0, %entry], [%next, %loop]
  %h = phi i64 [1, %entry], [%h4, %loop]
  %i = udiv i64 %k, %n
  %j = urem i64 %k, %n
  %pa = getelementptr i64, ptr %table, i64 %i
  %pb = getelementptr i64, ptr %table, i64 %j
  %a = load volatile i64, ptr %pa
  %b = load volatile i64, ptr %pb
  %v = call i64 %f(i64 %a, i64 %b)
  %h1 = xor i64 %h, %v
  %h2 = mul i64 %h1, 1099511628211
  %h3 = lshr i64 %h2, 29
  %h4 = add i64 %h2, %h3
  %next = add i64 %k, 1
  %more = icmp ult i64 %next, %total
  br i1 %more, label %loop, label %done
done:
  ret i64 %h4
}

define i64 @branches_double(i64 %wa, i64 %wb) noinline {
  %ia = bitcast i64 %wa to i64
  %ib = bitcast i64 %wb to i64
  %a = bitcast i64 %ia to double
  %b = bitcast i64 %ib to double
  %m = alloca i64
  store volatile i64 0, ptr %m
  %coeq = fcmp oeq double %a, %b
  br i1 %coeq, label %yes.oeq, label %end.oeq
yes.oeq:
  %loeq = load volatile i64, ptr %m
  %ooeq = or i64 %loeq, 1
  store volatile i64 %ooeq, ptr %m
  br label %end.oeq
end.oeq:
  %cogt = fcmp ogt double %a, %b
  br i1 %cogt, label %yes.ogt, label %end.ogt
yes.ogt:
  %logt = load volatile i64, ptr %m
  %oogt = or i64 %logt, 2
  store volatile i64 %oogt, ptr %m
  br label %end.ogt
end.ogt:
  %coge = fcmp oge double %a, %b
  br i1 %coge, label %yes.oge, label %end.oge
yes.oge:
  %loge = load volatile i64, ptr %m
  %ooge = or i64 %loge, 4
  store volatile i64 %ooge, ptr %m
  br label %end.oge
end.oge:
  %colt = fcmp olt double %a, %b
  br i1 %colt, label %yes.olt, label %end.olt
yes.olt:
  %lolt = load volatile i64, ptr %m
  %oolt = or i64 %lolt, 8
  store volatile i64 %oolt, ptr %m
  br label %end.olt
end.olt:
  %cole = fcmp ole double %a, %b
  br i1 %cole, label %yes.ole, label %end.ole
yes.ole:
  %lole = load volatile i64, ptr %m
  %oole = or i64 %lole, 16
  store volatile i64 %oole, ptr %m
  br label %end.ole
end.ole:
  %cone = fcmp one double %a, %b
  br i1 %cone, label %yes.one, label %end.one
yes.one:
  %lone = load volatile i64, ptr %m
  %oone = or i64 %lone, 32
  store volatile i64 %oone, ptr %m
  br label %end.one
end.one:
  %cord = fcmp ord double %a, %b
  br i1 %cord, label %yes.ord, label %end.ord
yes.ord:
  %lord = load volatile i64, ptr %m
  %oord = or i64 %lord, 64
  store volatile i64 %oord, ptr %m
  br label %end.ord
end.ord:
  %cueq = fcmp ueq double %a, %b
  br i1 %cueq, label %yes.ueq, label %end.ueq
yes.ueq:
  %lueq = load volatile i64, ptr %m
  %oueq = or i64 %lueq, 128
  store volatile i64 %oueq, ptr %m
  br label %end.ueq
end.ueq:
  %cugt = fcmp ugt double %a, %b
  br i1 %cugt, label %yes.ugt, label %end.ugt
yes.ugt:
  %lugt = load volatile i64, ptr %m
  %ougt = or i64 %lugt, 256
  store volatile i64 %ougt, ptr %m
  br label %end.ugt
end.ugt:
  %cuge = fcmp uge double %a, %b
  br i1 %cuge, label %yes.uge, label %end.uge
yes.uge:
  %luge = load volatile i64, ptr %m
  %ouge = or i64 %luge, 512
  store volatile i64 %ouge, ptr %m
  br label %end.uge
end.uge:
  %cult = fcmp ult double %a, %b
  br i1 %cult, label %yes.ult, label %end.ult
yes.ult:
  %lult = load volatile i64, ptr %m
  %oult = or i64 %lult, 1024
  store volatile i64 %oult, ptr %m
  br label %end.ult
end.ult:
  %cule = fcmp ule double %a, %b
  br i1 %cule, label %yes.ule, label %end.ule
yes.ule:
  %lule = load volatile i64, ptr %m
  %oule = or i64 %lule, 2048
  store volatile i64 %oule, ptr %m
  br label %end.ule
end.ule:
  %cune = fcmp une double %a, %b
  br i1 %cune, label %yes.une, label %end.une
yes.une:
  %lune = load volatile i64, ptr %m
  %oune = or i64 %lune, 4096
  store volatile i64 %oune, ptr %m
  br label %end.une
end.une:
  %cuno = fcmp uno double %a, %b
  br i1 %cuno, label %yes.uno, label %end.uno
yes.uno:
  %luno = load volatile i64, ptr %m
  %ouno = or i64 %luno, 8192
  store volatile i64 %ouno, ptr %m
  br label %end.uno
end.uno:
  %r = load volatile i64, ptr %m
  ret i64 %r
}

define i64 @selects_double(i64 %wa, i64 %wb) noinline {
  %ia = bitcast i64 %wa to i64
  %ib = bitcast i64 %wb to i64
  %a = bitcast i64 %ia to double
  %b = bitcast i64 %ib to double
  %coeq = fcmp oeq double %a, %b
  %soeq = select i1 %coeq, double %a, double %b
  %ioeq = bitcast double %soeq to i64
  %zoeq = bitcast i64 %ioeq to i64
  %toeq = lshr i64 %zoeq, 32
  %xoeq = xor i64 %zoeq, %toeq
  %cogt = fcmp ogt double %a, %b
  %sogt = select i1 %cogt, double %a, double %b
  %iogt = bitcast double %sogt to i64
  %zogt = bitcast i64 %iogt to i64
  %togt = lshr i64 %zogt, 32
  %xogt = xor i64 %zogt, %togt
  %coge = fcmp oge double %a, %b
  %soge = select i1 %coge, double %a, double %b
  %ioge = bitcast double %soge to i64
  %zoge = bitcast i64 %ioge to i64
  %toge = lshr i64 %zoge, 32
  %xoge = xor i64 %zoge, %toge
  %colt = fcmp olt double %a, %b
  %solt = select i1 %colt, double %a, double %b
  %iolt = bitcast double %solt to i64
  %zolt = bitcast i64 %iolt to i64
  %tolt = lshr i64 %zolt, 32
  %xolt = xor i64 %zolt, %tolt
  %cole = fcmp ole double %a, %b
  %sole = select i1 %cole, double %a, double %b
  %iole = bitcast double %sole to i64
  %zole = bitcast i64 %iole to i64
  %tole = lshr i64 %zole, 32
  %xole = xor i64 %zole, %tole
  %cone = fcmp one double %a, %b
  %sone = select i1 %cone, double %a, double %b
  %ione = bitcast double %sone to i64
  %zone = bitcast i64 %ione to i64
  %tone = lshr i64 %zone, 32
  %xone = xor i64 %zone, %tone
  %cord = fcmp ord double %a, %b
  %sord = select i1 %cord, double %a, double %b
  %iord = bitcast double %sord to i64
  %zord = bitcast i64 %iord to i64
  %tord = lshr i64 %zord, 32
  %xord = xor i64 %zord, %tord
  %cueq = fcmp ueq double %a, %b
  %sueq = select i1 %cueq, double %a, double %b
  %iueq = bitcast double %sueq to i64
  %zueq = bitcast i64 %iueq to i64
  %tueq = lshr i64 %zueq, 32
  %xueq = xor i64 %zueq, %tueq
  %cugt = fcmp ugt double %a, %b
  %sugt = select i1 %cugt, double %a, double %b
  %iugt = bitcast double %sugt to i64
  %zugt = bitcast i64 %iugt to i64
  %tugt = lshr i64 %zugt, 32
  %xugt = xor i64 %zugt, %tugt
  %cuge = fcmp uge double %a, %b
  %suge = select i1 %cuge, double %a, double %b
  %iuge = bitcast double %suge to i64
  %zuge = bitcast i64 %iuge to i64
  %tuge = lshr i64 %zuge, 32
  %xuge = xor i64 %zuge, %tuge
  %cult = fcmp ult double %a, %b
  %sult = select i1 %cult, double %a, double %b
  %iult = bitcast double %sult to i64
  %zult = bitcast i64 %iult to i64
  %tult = lshr i64 %zult, 32
  %xult = xor i64 %zult, %tult
  %cule = fcmp ule double %a, %b
  %sule = select i1 %cule, double %a, double %b
  %iule = bitcast double %sule to i64
  %zule = bitcast i64 %iule to i64
  %tule = lshr i64 %zule, 32
  %xule = xor i64 %zule, %tule
  %cune = fcmp une double %a, %b
  %sune = select i1 %cune, double %a, double %b
  %iune = bitcast double %sune to i64
  %zune = bitcast i64 %iune to i64
  %tune = lshr i64 %zune, 32
  %xune = xor i64 %zune, %tune
  %cuno = fcmp uno double %a, %b
  %suno = select i1 %cuno, double %a, double %b
  %iuno = bitcast double %suno to i64
  %zuno = bitcast i64 %iuno to i64
  %tuno = lshr i64 %zuno, 32
  %xuno = xor i64 %zuno, %tuno
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %xoeq
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %xogt
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %xoge
  %fm3 = mul i64 %fs2, 33
  %fs3 = add i64 %fm3, %xolt
  %fm4 = mul i64 %fs3, 33
  %fs4 = add i64 %fm4, %xole
  %fm5 = mul i64 %fs4, 33
  %fs5 = add i64 %fm5, %xone
  %fm6 = mul i64 %fs5, 33
  %fs6 = add i64 %fm6, %xord
  %fm7 = mul i64 %fs6, 33
  %fs7 = add i64 %fm7, %xueq
  %fm8 = mul i64 %fs7, 33
  %fs8 = add i64 %fm8, %xugt
  %fm9 = mul i64 %fs8, 33
  %fs9 = add i64 %fm9, %xuge
  %fm10 = mul i64 %fs9, 33
  %fs10 = add i64 %fm10, %xult
  %fm11 = mul i64 %fs10, 33
  %fs11 = add i64 %fm11, %xule
  %fm12 = mul i64 %fs11, 33
  %fs12 = add i64 %fm12, %xune
  %fm13 = mul i64 %fs12, 33
  %fs13 = add i64 %fm13, %xuno
  ret i64 %fs13
}

define i64 @minnum_double(i64 %wa, i64 %wb) noinline {
  %ia = bitcast i64 %wa to i64
  %ib = bitcast i64 %wb to i64
  %a = bitcast i64 %ia to double
  %b = bitcast i64 %ib to double
  %v = call double @llvm.minnum.f64(double %a, double %b)
  ; Either zero is accepted here.
  %i = bitcast double %v to i64
  %z = bitcast i64 %i to i64
  %zero = fcmp oeq double %v, 0.0
  %y = select i1 %zero, i64 0, i64 %z
  %nan = fcmp uno double %v, 0.0
  %r = select i1 %nan, i64 -1, i64 %y
  ret i64 %r
}

define i64 @maxnum_double(i64 %wa, i64 %wb) noinline {
  %ia = bitcast i64 %wa to i64
  %ib = bitcast i64 %wb to i64
  %a = bitcast i64 %ia to double
  %b = bitcast i64 %ib to double
  %v = call double @llvm.maxnum.f64(double %a, double %b)
  ; Either zero is accepted here.
  %i = bitcast double %v to i64
  %z = bitcast i64 %i to i64
  %zero = fcmp oeq double %v, 0.0
  %y = select i1 %zero, i64 0, i64 %z
  %nan = fcmp uno double %v, 0.0
  %r = select i1 %nan, i64 -1, i64 %y
  ret i64 %r
}

define i64 @minimum_double(i64 %wa, i64 %wb) noinline {
  %ia = bitcast i64 %wa to i64
  %ib = bitcast i64 %wb to i64
  %a = bitcast i64 %ia to double
  %b = bitcast i64 %ib to double
  %v = call double @llvm.minimum.f64(double %a, double %b)
  %i = bitcast double %v to i64
  %z = bitcast i64 %i to i64
  %nan = fcmp uno double %v, 0.0
  %r = select i1 %nan, i64 -1, i64 %z
  ret i64 %r
}

define i64 @maximum_double(i64 %wa, i64 %wb) noinline {
  %ia = bitcast i64 %wa to i64
  %ib = bitcast i64 %wb to i64
  %a = bitcast i64 %ia to double
  %b = bitcast i64 %ib to double
  %v = call double @llvm.maximum.f64(double %a, double %b)
  %i = bitcast double %v to i64
  %z = bitcast i64 %i to i64
  %nan = fcmp uno double %v, 0.0
  %r = select i1 %nan, i64 -1, i64 %z
  ret i64 %r
}

define i64 @minimumnum_double(i64 %wa, i64 %wb) noinline {
  %ia = bitcast i64 %wa to i64
  %ib = bitcast i64 %wb to i64
  %a = bitcast i64 %ia to double
  %b = bitcast i64 %ib to double
  %v = call double @llvm.minimumnum.f64(double %a, double %b)
  %i = bitcast double %v to i64
  %z = bitcast i64 %i to i64
  %nan = fcmp uno double %v, 0.0
  %r = select i1 %nan, i64 -1, i64 %z
  ret i64 %r
}

define i64 @maximumnum_double(i64 %wa, i64 %wb) noinline {
  %ia = bitcast i64 %wa to i64
  %ib = bitcast i64 %wb to i64
  %a = bitcast i64 %ia to double
  %b = bitcast i64 %ib to double
  %v = call double @llvm.maximumnum.f64(double %a, double %b)
  %i = bitcast double %v to i64
  %z = bitcast i64 %i to i64
  %nan = fcmp uno double %v, 0.0
  %r = select i1 %nan, i64 -1, i64 %z
  ret i64 %r
}
@inputs_float = internal global [10 x i64] [i64 0, i64 2147483648, i64 1065353216, i64 3212836864, i64 1075838976, i64 2139095040, i64 4286578688, i64 2143289344, i64 4290772992, i64 1]

define i64 @values_float(i64 %wa, i64 %wb) noinline {
  %ia = trunc i64 %wa to i32
  %ib = trunc i64 %wb to i32
  %a = bitcast i32 %ia to float
  %b = bitcast i32 %ib to float
  %coeq = fcmp oeq float %a, %b
  %zoeq = zext i1 %coeq to i64
  %cogt = fcmp ogt float %a, %b
  %zogt = zext i1 %cogt to i64
  %coge = fcmp oge float %a, %b
  %zoge = zext i1 %coge to i64
  %colt = fcmp olt float %a, %b
  %zolt = zext i1 %colt to i64
  %cole = fcmp ole float %a, %b
  %zole = zext i1 %cole to i64
  %cone = fcmp one float %a, %b
  %zone = zext i1 %cone to i64
  %cord = fcmp ord float %a, %b
  %zord = zext i1 %cord to i64
  %cueq = fcmp ueq float %a, %b
  %zueq = zext i1 %cueq to i64
  %cugt = fcmp ugt float %a, %b
  %zugt = zext i1 %cugt to i64
  %cuge = fcmp uge float %a, %b
  %zuge = zext i1 %cuge to i64
  %cult = fcmp ult float %a, %b
  %zult = zext i1 %cult to i64
  %cule = fcmp ule float %a, %b
  %zule = zext i1 %cule to i64
  %cune = fcmp une float %a, %b
  %zune = zext i1 %cune to i64
  %cuno = fcmp uno float %a, %b
  %zuno = zext i1 %cuno to i64
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %zoeq
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %zogt
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %zoge
  %fm3 = mul i64 %fs2, 33
  %fs3 = add i64 %fm3, %zolt
  %fm4 = mul i64 %fs3, 33
  %fs4 = add i64 %fm4, %zole
  %fm5 = mul i64 %fs4, 33
  %fs5 = add i64 %fm5, %zone
  %fm6 = mul i64 %fs5, 33
  %fs6 = add i64 %fm6, %zord
  %fm7 = mul i64 %fs6, 33
  %fs7 = add i64 %fm7, %zueq
  %fm8 = mul i64 %fs7, 33
  %fs8 = add i64 %fm8, %zugt
  %fm9 = mul i64 %fs8, 33
  %fs9 = add i64 %fm9, %zuge
  %fm10 = mul i64 %fs9, 33
  %fs10 = add i64 %fm10, %zult
  %fm11 = mul i64 %fs10, 33
  %fs11 = add i64 %fm11, %zule
  %fm12 = mul i64 %fs11, 33
  %fs12 = add i64 %fm12, %zune
  %fm13 = mul i64 %fs12, 33
  %fs13 = add i64 %fm13, %zuno
  ret i64 %fs13
}

define i64 @branches_float(i64 %wa, i64 %wb) noinline {
  %ia = trunc i64 %wa to i32
  %ib = trunc i64 %wb to i32
  %a = bitcast i32 %ia to float
  %b = bitcast i32 %ib to float
  %m = alloca i64
  store volatile i64 0, ptr %m
  %coeq = fcmp oeq float %a, %b
  br i1 %coeq, label %yes.oeq, label %end.oeq
yes.oeq:
  %loeq = load volatile i64, ptr %m
  %ooeq = or i64 %loeq, 1
  store volatile i64 %ooeq, ptr %m
  br label %end.oeq
end.oeq:
  %cogt = fcmp ogt float %a, %b
  br i1 %cogt, label %yes.ogt, label %end.ogt
yes.ogt:
  %logt = load volatile i64, ptr %m
  %oogt = or i64 %logt, 2
  store volatile i64 %oogt, ptr %m
  br label %end.ogt
end.ogt:
  %coge = fcmp oge float %a, %b
  br i1 %coge, label %yes.oge, label %end.oge
yes.oge:
  %loge = load volatile i64, ptr %m
  %ooge = or i64 %loge, 4
  store volatile i64 %ooge, ptr %m
  br label %end.oge
end.oge:
  %colt = fcmp olt float %a, %b
  br i1 %colt, label %yes.olt, label %end.olt
yes.olt:
  %lolt = load volatile i64, ptr %m
  %oolt = or i64 %lolt, 8
  store volatile i64 %oolt, ptr %m
  br label %end.olt
end.olt:
  %cole = fcmp ole float %a, %b
  br i1 %cole, label %yes.ole, label %end.ole
yes.ole:
  %lole = load volatile i64, ptr %m
  %oole = or i64 %lole, 16
  store volatile i64 %oole, ptr %m
  br label %end.ole
end.ole:
  %cone = fcmp one float %a, %b
  br i1 %cone, label %yes.one, label %end.one
yes.one:
  %lone = load volatile i64, ptr %m
  %oone = or i64 %lone, 32
  store volatile i64 %oone, ptr %m
  br label %end.one
end.one:
  %cord = fcmp ord float %a, %b
  br i1 %cord, label %yes.ord, label %end.ord
yes.ord:
  %lord = load volatile i64, ptr %m
  %oord = or i64 %lord, 64
  store volatile i64 %oord, ptr %m
  br label %end.ord
end.ord:
  %cueq = fcmp ueq float %a, %b
  br i1 %cueq, label %yes.ueq, label %end.ueq
yes.ueq:
  %lueq = load volatile i64, ptr %m
  %oueq = or i64 %lueq, 128
  store volatile i64 %oueq, ptr %m
  br label %end.ueq
end.ueq:
  %cugt = fcmp ugt float %a, %b
  br i1 %cugt, label %yes.ugt, label %end.ugt
yes.ugt:
  %lugt = load volatile i64, ptr %m
  %ougt = or i64 %lugt, 256
  store volatile i64 %ougt, ptr %m
  br label %end.ugt
end.ugt:
  %cuge = fcmp uge float %a, %b
  br i1 %cuge, label %yes.uge, label %end.uge
yes.uge:
  %luge = load volatile i64, ptr %m
  %ouge = or i64 %luge, 512
  store volatile i64 %ouge, ptr %m
  br label %end.uge
end.uge:
  %cult = fcmp ult float %a, %b
  br i1 %cult, label %yes.ult, label %end.ult
yes.ult:
  %lult = load volatile i64, ptr %m
  %oult = or i64 %lult, 1024
  store volatile i64 %oult, ptr %m
  br label %end.ult
end.ult:
  %cule = fcmp ule float %a, %b
  br i1 %cule, label %yes.ule, label %end.ule
yes.ule:
  %lule = load volatile i64, ptr %m
  %oule = or i64 %lule, 2048
  store volatile i64 %oule, ptr %m
  br label %end.ule
end.ule:
  %cune = fcmp une float %a, %b
  br i1 %cune, label %yes.une, label %end.une
yes.une:
  %lune = load volatile i64, ptr %m
  %oune = or i64 %lune, 4096
  store volatile i64 %oune, ptr %m
  br label %end.une
end.une:
  %cuno = fcmp uno float %a, %b
  br i1 %cuno, label %yes.uno, label %end.uno
yes.uno:
  %luno = load volatile i64, ptr %m
  %ouno = or i64 %luno, 8192
  store volatile i64 %ouno, ptr %m
  br label %end.uno
end.uno:
  %r = load volatile i64, ptr %m
  ret i64 %r
}

define i64 @selects_float(i64 %wa, i64 %wb) noinline {
  %ia = trunc i64 %wa to i32
  %ib = trunc i64 %wb to i32
  %a = bitcast i32 %ia to float
  %b = bitcast i32 %ib to float
  %coeq = fcmp oeq float %a, %b
  %soeq = select i1 %coeq, float %a, float %b
  %ioeq = bitcast float %soeq to i32
  %zoeq = zext i32 %ioeq to i64
  %toeq = lshr i64 %zoeq, 32
  %xoeq = xor i64 %zoeq, %toeq
  %cogt = fcmp ogt float %a, %b
  %sogt = select i1 %cogt, float %a, float %b
  %iogt = bitcast float %sogt to i32
  %zogt = zext i32 %iogt to i64
  %togt = lshr i64 %zogt, 32
  %xogt = xor i64 %zogt, %togt
  %coge = fcmp oge float %a, %b
  %soge = select i1 %coge, float %a, float %b
  %ioge = bitcast float %soge to i32
  %zoge = zext i32 %ioge to i64
  %toge = lshr i64 %zoge, 32
  %xoge = xor i64 %zoge, %toge
  %colt = fcmp olt float %a, %b
  %solt = select i1 %colt, float %a, float %b
  %iolt = bitcast float %solt to i32
  %zolt = zext i32 %iolt to i64
  %tolt = lshr i64 %zolt, 32
  %xolt = xor i64 %zolt, %tolt
  %cole = fcmp ole float %a, %b
  %sole = select i1 %cole, float %a, float %b
  %iole = bitcast float %sole to i32
  %zole = zext i32 %iole to i64
  %tole = lshr i64 %zole, 32
  %xole = xor i64 %zole, %tole
  %cone = fcmp one float %a, %b
  %sone = select i1 %cone, float %a, float %b
  %ione = bitcast float %sone to i32
  %zone = zext i32 %ione to i64
  %tone = lshr i64 %zone, 32
  %xone = xor i64 %zone, %tone
  %cord = fcmp ord float %a, %b
  %sord = select i1 %cord, float %a, float %b
  %iord = bitcast float %sord to i32
  %zord = zext i32 %iord to i64
  %tord = lshr i64 %zord, 32
  %xord = xor i64 %zord, %tord
  %cueq = fcmp ueq float %a, %b
  %sueq = select i1 %cueq, float %a, float %b
  %iueq = bitcast float %sueq to i32
  %zueq = zext i32 %iueq to i64
  %tueq = lshr i64 %zueq, 32
  %xueq = xor i64 %zueq, %tueq
  %cugt = fcmp ugt float %a, %b
  %sugt = select i1 %cugt, float %a, float %b
  %iugt = bitcast float %sugt to i32
  %zugt = zext i32 %iugt to i64
  %tugt = lshr i64 %zugt, 32
  %xugt = xor i64 %zugt, %tugt
  %cuge = fcmp uge float %a, %b
  %suge = select i1 %cuge, float %a, float %b
  %iuge = bitcast float %suge to i32
  %zuge = zext i32 %iuge to i64
  %tuge = lshr i64 %zuge, 32
  %xuge = xor i64 %zuge, %tuge
  %cult = fcmp ult float %a, %b
  %sult = select i1 %cult, float %a, float %b
  %iult = bitcast float %sult to i32
  %zult = zext i32 %iult to i64
  %tult = lshr i64 %zult, 32
  %xult = xor i64 %zult, %tult
  %cule = fcmp ule float %a, %b
  %sule = select i1 %cule, float %a, float %b
  %iule = bitcast float %sule to i32
  %zule = zext i32 %iule to i64
  %tule = lshr i64 %zule, 32
  %xule = xor i64 %zule, %tule
  %cune = fcmp une float %a, %b
  %sune = select i1 %cune, float %a, float %b
  %iune = bitcast float %sune to i32
  %zune = zext i32 %iune to i64
  %tune = lshr i64 %zune, 32
  %xune = xor i64 %zune, %tune
  %cuno = fcmp uno float %a, %b
  %suno = select i1 %cuno, float %a, float %b
  %iuno = bitcast float %suno to i32
  %zuno = zext i32 %iuno to i64
  %tuno = lshr i64 %zuno, 32
  %xuno = xor i64 %zuno, %tuno
  %fm0 = mul i64 0, 33
  %fs0 = add i64 %fm0, %xoeq
  %fm1 = mul i64 %fs0, 33
  %fs1 = add i64 %fm1, %xogt
  %fm2 = mul i64 %fs1, 33
  %fs2 = add i64 %fm2, %xoge
  %fm3 = mul i64 %fs2, 33
  %fs3 = add i64 %fm3, %xolt
  %fm4 = mul i64 %fs3, 33
  %fs4 = add i64 %fm4, %xole
  %fm5 = mul i64 %fs4, 33
  %fs5 = add i64 %fm5, %xone
  %fm6 = mul i64 %fs5, 33
  %fs6 = add i64 %fm6, %xord
  %fm7 = mul i64 %fs6, 33
  %fs7 = add i64 %fm7, %xueq
  %fm8 = mul i64 %fs7, 33
  %fs8 = add i64 %fm8, %xugt
  %fm9 = mul i64 %fs8, 33
  %fs9 = add i64 %fm9, %xuge
  %fm10 = mul i64 %fs9, 33
  %fs10 = add i64 %fm10, %xult
  %fm11 = mul i64 %fs10, 33
  %fs11 = add i64 %fm11, %xule
  %fm12 = mul i64 %fs11, 33
  %fs12 = add i64 %fm12, %xune
  %fm13 = mul i64 %fs12, 33
  %fs13 = add i64 %fm13, %xuno
  ret i64 %fs13
}

define i64 @minnum_float(i64 %wa, i64 %wb) noinline {
  %ia = trunc i64 %wa to i32
  %ib = trunc i64 %wb to i32
  %a = bitcast i32 %ia to float
  %b = bitcast i32 %ib to float
  %v = call float @llvm.minnum.f32(float %a, float %b)
  ; Either zero is accepted here.
  %i = bitcast float %v to i32
  %z = zext i32 %i to i64
  %zero = fcmp oeq float %v, 0.0
  %y = select i1 %zero, i64 0, i64 %z
  %nan = fcmp uno float %v, 0.0
  %r = select i1 %nan, i64 -1, i64 %y
  ret i64 %r
}

define i64 @maxnum_float(i64 %wa, i64 %wb) noinline {
  %ia = trunc i64 %wa to i32
  %ib = trunc i64 %wb to i32
  %a = bitcast i32 %ia to float
  %b = bitcast i32 %ib to float
  %v = call float @llvm.maxnum.f32(float %a, float %b)
  ; Either zero is accepted here.
  %i = bitcast float %v to i32
  %z = zext i32 %i to i64
  %zero = fcmp oeq float %v, 0.0
  %y = select i1 %zero, i64 0, i64 %z
  %nan = fcmp uno float %v, 0.0
  %r = select i1 %nan, i64 -1, i64 %y
  ret i64 %r
}

define i64 @minimum_float(i64 %wa, i64 %wb) noinline {
  %ia = trunc i64 %wa to i32
  %ib = trunc i64 %wb to i32
  %a = bitcast i32 %ia to float
  %b = bitcast i32 %ib to float
  %v = call float @llvm.minimum.f32(float %a, float %b)
  %i = bitcast float %v to i32
  %z = zext i32 %i to i64
  %nan = fcmp uno float %v, 0.0
  %r = select i1 %nan, i64 -1, i64 %z
  ret i64 %r
}

define i64 @maximum_float(i64 %wa, i64 %wb) noinline {
  %ia = trunc i64 %wa to i32
  %ib = trunc i64 %wb to i32
  %a = bitcast i32 %ia to float
  %b = bitcast i32 %ib to float
  %v = call float @llvm.maximum.f32(float %a, float %b)
  %i = bitcast float %v to i32
  %z = zext i32 %i to i64
  %nan = fcmp uno float %v, 0.0
  %r = select i1 %nan, i64 -1, i64 %z
  ret i64 %r
}

define i64 @minimumnum_float(i64 %wa, i64 %wb) noinline {
  %ia = trunc i64 %wa to i32
  %ib = trunc i64 %wb to i32
  %a = bitcast i32 %ia to float
  %b = bitcast i32 %ib to float
  %v = call float @llvm.minimumnum.f32(float %a, float %b)
  %i = bitcast float %v to i32
  %z = zext i32 %i to i64
  %nan = fcmp uno float %v, 0.0
  %r = select i1 %nan, i64 -1, i64 %z
  ret i64 %r
}

define i64 @maximumnum_float(i64 %wa, i64 %wb) noinline {
  %ia = trunc i64 %wa to i32
  %ib = trunc i64 %wb to i32
  %a = bitcast i32 %ia to float
  %b = bitcast i32 %ib to float
  %v = call float @llvm.maximumnum.f32(float %a, float %b)
  %i = bitcast float %v to i32
  %z = zext i32 %i to i64
  %nan = fcmp uno float %v, 0.0
  %r = select i1 %nan, i64 -1, i64 %z
  ret i64 %r
}

define i32 @main() {
  %r1 = call i64 @sweep64(ptr @values_double, ptr @inputs_double, i64 10)
  call void @check(i32 1, i64 %r1, i64 4059215883542904113)
  %r2 = call i64 @sweep64(ptr @branches_double, ptr @inputs_double, i64 10)
  call void @check(i32 2, i64 %r2, i64 -7560082975180419129)
  %r3 = call i64 @sweep64(ptr @selects_double, ptr @inputs_double, i64 10)
  call void @check(i32 3, i64 %r3, i64 -8574601816872361733)
  %r4 = call i64 @sweep64(ptr @minnum_double, ptr @inputs_double, i64 10)
  call void @check(i32 4, i64 %r4, i64 3776657876136135472)
  %r5 = call i64 @sweep64(ptr @maxnum_double, ptr @inputs_double, i64 10)
  call void @check(i32 5, i64 %r5, i64 -6189371454774208040)
  %r6 = call i64 @sweep64(ptr @minimum_double, ptr @inputs_double, i64 10)
  call void @check(i32 6, i64 %r6, i64 317742366509785415)
  %r7 = call i64 @sweep64(ptr @maximum_double, ptr @inputs_double, i64 10)
  call void @check(i32 7, i64 %r7, i64 -7722537593195587345)
  %r8 = call i64 @sweep64(ptr @minimumnum_double, ptr @inputs_double, i64 10)
  call void @check(i32 8, i64 %r8, i64 2180865477720958197)
  %r9 = call i64 @sweep64(ptr @maximumnum_double, ptr @inputs_double, i64 10)
  call void @check(i32 9, i64 %r9, i64 -6315514000708899007)
  %r10 = call i64 @sweep64(ptr @values_float, ptr @inputs_float, i64 10)
  call void @check(i32 10, i64 %r10, i64 4059215883542904113)
  %r11 = call i64 @sweep64(ptr @branches_float, ptr @inputs_float, i64 10)
  call void @check(i32 11, i64 %r11, i64 -7560082975180419129)
  %r12 = call i64 @sweep64(ptr @selects_float, ptr @inputs_float, i64 10)
  call void @check(i32 12, i64 %r12, i64 7403268279763356681)
  %r13 = call i64 @sweep64(ptr @minnum_float, ptr @inputs_float, i64 10)
  call void @check(i32 13, i64 %r13, i64 -8587877464767615247)
  %r14 = call i64 @sweep64(ptr @maxnum_float, ptr @inputs_float, i64 10)
  call void @check(i32 14, i64 %r14, i64 -3105331813978890386)
  %r15 = call i64 @sweep64(ptr @minimum_float, ptr @inputs_float, i64 10)
  call void @check(i32 15, i64 %r15, i64 9211917516020128825)
  %r16 = call i64 @sweep64(ptr @maximum_float, ptr @inputs_float, i64 10)
  call void @check(i32 16, i64 %r16, i64 -4710054191443334296)
  %r17 = call i64 @sweep64(ptr @minimumnum_float, ptr @inputs_float, i64 10)
  call void @check(i32 17, i64 %r17, i64 -6900441772227287287)
  %r18 = call i64 @sweep64(ptr @maximumnum_float, ptr @inputs_float, i64 10)
  call void @check(i32 18, i64 %r18, i64 -2769400418205582579)
  ret i32 0
}

; The part of the runtime's interface that kernels use, for NVIDIA's GPUs. `runtime/c/abi.h` says
; what each function means.

%error = type { i64, [1024 x i8], [3072 x i8] }

@pragmacc.record = internal addrspace(3) global ptr undef
@pragmacc.dynamic = external addrspace(3) global [0 x i8], align 16
@pragmacc.locked = internal addrspace(1) global i32 0
@pragmacc.text = internal addrspace(1) constant [3 x i8] c"%s\00"
@pragmacc.signed = internal addrspace(1) constant [5 x i8] c"%lld\00"
@pragmacc.unsigned = internal addrspace(1) constant [5 x i8] c"%llu\00"
@pragmacc.float = internal addrspace(1) constant [3 x i8] c"%g\00"
@pragmacc.exhausted = internal addrspace(1) constant [38 x i8] c"the GPU's heap for kernels is used up\00"

declare ptr @malloc(i64)
declare void @free(ptr)
declare i32 @vprintf(ptr, ptr)

; Every thread stores the same address, so none needs to wait for another.
define void @pragmacc_begin(ptr %record) alwaysinline {
  store ptr %record, ptr addrspace(3) @pragmacc.record
  ret void
}

define ptr @pragmacc_shared() alwaysinline {
  ret ptr addrspacecast (ptr addrspace(3) @pragmacc.dynamic to ptr)
}

; ---- Barriers and shuffles ----

define void @pragmacc_barrier(ptr %site) alwaysinline convergent {
  call void @llvm.nvvm.barrier.cta.sync.all(i32 0)
  ret void
}

define void @pragmacc_warp_barrier(ptr %site, i64 %mask) alwaysinline convergent {
  %lanes = trunc i64 %mask to i32
  call void @llvm.nvvm.bar.warp.sync(i32 %lanes)
  ret void
}

define i64 @pragmacc_shuffle(ptr %site, i64 %mask, i64 %value, i64 %lane) alwaysinline convergent {
  %lanes = trunc i64 %mask to i32
  %source = trunc i64 %lane to i32
  %halves = bitcast i64 %value to <2 x i32>
  %low = extractelement <2 x i32> %halves, i32 0
  %high = extractelement <2 x i32> %halves, i32 1
  %their_low = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 %lanes, i32 %low, i32 %source, i32 31)
  %their_high = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 %lanes, i32 %high, i32 %source, i32 31)
  %first = insertelement <2 x i32> poison, i32 %their_low, i32 0
  %both = insertelement <2 x i32> %first, i32 %their_high, i32 1
  %theirs = bitcast <2 x i32> %both to i64
  ret i64 %theirs
}

; ---- The lock ----

define void @pragmacc_lock() noinline {
  br label %try
try:
  %outcome = cmpxchg ptr addrspace(1) @pragmacc.locked, i32 0, i32 1 syncscope("device") acquire monotonic
  %taken = extractvalue { i32, i1 } %outcome, 1
  br i1 %taken, label %done, label %wait
wait:
  call void @llvm.nvvm.nanosleep(i32 64)
  br label %try
done:
  call void @llvm.nvvm.membar.gl()
  ret void
}

define void @pragmacc_unlock() noinline {
  call void @llvm.nvvm.membar.gl()
  store atomic i32 0, ptr addrspace(1) @pragmacc.locked syncscope("device") release, align 4
  ret void
}

; ---- Faults. A thread that has exited no longer counts at a barrier. ----

; Copies a string, cut to fit, and answers with the address after its NUL.
define ptr @pragmacc.copy(ptr %target, ptr %source, i64 %room) {
entry:
  br label %next
next:
  %index = phi i64 [0, %entry], [%following, %next]
  %from = getelementptr i8, ptr %source, i64 %index
  %character = load i8, ptr %from
  %last = sub i64 %room, 1
  %fits = icmp ult i64 %index, %last
  %place = select i1 %fits, i64 %index, i64 %last
  %kept = select i1 %fits, i8 %character, i8 0
  %to = getelementptr i8, ptr %target, i64 %place
  store i8 %kept, ptr %to
  %following = add i64 %index, 1
  %ended = icmp eq i8 %character, 0
  br i1 %ended, label %done, label %next
done:
  %after = getelementptr i8, ptr %source, i64 %following
  ret ptr %after
}

define void @pragmacc.report(ptr %site, ptr %text, i64 %kind) cold noinline {
  %record = load ptr, ptr addrspace(3) @pragmacc.record
  %outcome = cmpxchg ptr %record, i64 0, i64 %kind syncscope("device") monotonic monotonic
  %is_first = extractvalue { i64, i1 } %outcome, 1
  br i1 %is_first, label %write, label %done
write:
  %where = getelementptr %error, ptr %record, i32 0, i32 1
  %message = getelementptr %error, ptr %record, i32 0, i32 2
  %own_text = call ptr @pragmacc.copy(ptr %where, ptr %site, i64 1024)
  %has_text = icmp ne ptr %text, null
  %chosen = select i1 %has_text, ptr %text, ptr %own_text
  call ptr @pragmacc.copy(ptr %message, ptr %chosen, i64 3072)
  br label %done
done:
  ret void
}

define void @pragmacc_fault(ptr %site, i64 %kind) alwaysinline noreturn {
  call void @pragmacc.report(ptr %site, ptr null, i64 %kind)
  call void @llvm.nvvm.exit()
  unreachable
}

; ---- The heap ----

define ptr @pragmacc_alloc(ptr %site, i64 %bytes) noinline {
  %some = call i64 @llvm.umax.i64(i64 %bytes, i64 1)
  %block = call ptr @malloc(i64 %some)
  %failed = icmp eq ptr %block, null
  br i1 %failed, label %fail, label %done
fail:
  call void @pragmacc.report(ptr %site, ptr addrspacecast (ptr addrspace(1) @pragmacc.exhausted to ptr), i64 8)
  call void @llvm.nvvm.exit()
  unreachable
done:
  ret ptr %block
}

define void @pragmacc_free(ptr %block) alwaysinline {
  call void @free(ptr %block)
  ret void
}

define ptr @pragmacc_temporary(ptr %site, i64 %bytes) alwaysinline {
  %block = call ptr @pragmacc_alloc(ptr %site, i64 %bytes)
  ret ptr %block
}

define void @pragmacc_drop_temporary(ptr %block) alwaysinline {
  call void @free(ptr %block)
  ret void
}

; ---- Printing ----

define i32 @printf(ptr %format, ...) noinline {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %arguments = load ptr, ptr %list
  %count = call i32 @vprintf(ptr %format, ptr %arguments)
  call void @llvm.va_end.p0(ptr %list)
  ret i32 %count
}

define void @pragmacc.print(ptr addrspace(1) %format, i64 %word) noinline {
  %arguments = alloca i64
  store i64 %word, ptr %arguments
  %generic = addrspacecast ptr addrspace(1) %format to ptr
  call i32 @vprintf(ptr %generic, ptr %arguments)
  ret void
}

define void @pragmacc_print_text(ptr %text) {
  %word = ptrtoint ptr %text to i64
  call void @pragmacc.print(ptr addrspace(1) @pragmacc.text, i64 %word)
  ret void
}

define void @pragmacc_print_signed(i64 %value) {
  call void @pragmacc.print(ptr addrspace(1) @pragmacc.signed, i64 %value)
  ret void
}

define void @pragmacc_print_unsigned(i64 %value) {
  call void @pragmacc.print(ptr addrspace(1) @pragmacc.unsigned, i64 %value)
  ret void
}

define void @pragmacc_print_float(double %value) {
  %word = bitcast double %value to i64
  call void @pragmacc.print(ptr addrspace(1) @pragmacc.float, i64 %word)
  ret void
}

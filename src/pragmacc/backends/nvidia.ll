; The part of the runtime's interface that kernels use, for NVIDIA's GPUs. `runtime/c/abi.h` says
; what each function means.

%error = type { i64, [1024 x i8], [3072 x i8] }

@pragmacc.record = internal addrspace(3) global i64 undef
@pragmacc_dynamic_shared = external addrspace(3) global [0 x i8], align 16
@pragmacc.locked = internal addrspace(1) global i64 0
@pragmacc.text = internal addrspace(1) constant [3 x i8] c"%s\00"
@pragmacc.signed = internal addrspace(1) constant [5 x i8] c"%lld\00"
@pragmacc.unsigned = internal addrspace(1) constant [5 x i8] c"%llu\00"
@pragmacc.float = internal addrspace(1) constant [3 x i8] c"%g\00"
@pragmacc.exhausted = internal addrspace(1) constant [38 x i8] c"the GPU's heap for kernels is used up\00"

declare ptr @malloc(i64)
declare void @free(ptr)
declare i32 @vprintf(ptr, ptr)

; Every thread stores the same address, so none needs to wait for another. It is kept as an
; integer, so that LLVM drops the store where nothing can fault.
define void @pragmacc_begin(ptr %record) alwaysinline {
  %address = ptrtoint ptr %record to i64
  store i64 %address, ptr addrspace(3) @pragmacc.record
  ret void
}

define ptr @pragmacc_shared() alwaysinline {
  ret ptr addrspacecast (ptr addrspace(3) @pragmacc_dynamic_shared to ptr)
}

; libdevice's is approximate.
define float @sqrtf(float %x) alwaysinline {
  %root = call float @llvm.sqrt.f32(float %x)
  ret float %root
}

declare float @__nv_rsqrtf(float)
declare double @__nv_rsqrt(double)

define float @pragmacc_rsqrt_f32(float %x) alwaysinline {
  %root = call float @__nv_rsqrtf(float %x)
  ret float %root
}

define double @pragmacc_rsqrt_f64(double %x) alwaysinline {
  %root = call double @__nv_rsqrt(double %x)
  ret double %root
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

; A value of 32 bits has a constant upper half, and takes one instruction.
define i64 @pragmacc_shuffle(ptr %site, i64 %mask, i64 %value, i64 %lane) alwaysinline convergent {
entry:
  %lanes = trunc i64 %mask to i32
  %source = trunc i64 %lane to i32
  %low = trunc i64 %value to i32
  %shifted = lshr i64 %value, 32
  %high = trunc i64 %shifted to i32
  %their_low = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 %lanes, i32 %low, i32 %source, i32 31)
  %is_narrow = call i1 @llvm.is.constant.i32(i32 %high)
  br i1 %is_narrow, label %done, label %wide
wide:
  %shuffled = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 %lanes, i32 %high, i32 %source, i32 31)
  br label %done
done:
  %their_high = phi i32 [%high, %entry], [%shuffled, %wide]
  %first = insertelement <2 x i32> poison, i32 %their_low, i32 0
  %both = insertelement <2 x i32> %first, i32 %their_high, i32 1
  %theirs = bitcast <2 x i32> %both to i64
  ret i64 %theirs
}

; ---- The lock, which holds 0 or its holder's number ----

; No two running threads have the same number, which is made of the launch's, block's and thread's.
define i64 @pragmacc.self() {
  %self = call i64 asm "{
    .reg .u32 a, b, c, d;
    mov.u64 $0, %gridid;
    shl.b64 $0, $0, 42;
    mov.u32 a, %ctaid.z; mov.u32 b, %nctaid.y; mov.u32 c, %ctaid.y; mad.lo.u32 a, a, b, c;
    mov.u32 b, %nctaid.x; mov.u32 c, %ctaid.x; mad.lo.u32 a, a, b, c;
    mad.wide.u32 $0, a, 1024, $0;
    mov.u32 d, %tid.z; mov.u32 b, %ntid.y; mov.u32 c, %tid.y; mad.lo.u32 d, d, b, c;
    mov.u32 b, %ntid.x; mov.u32 c, %tid.x; mad.lo.u32 d, d, b, c;
    mad.wide.u32 $0, d, 1, $0;
    or.b64 $0, $0, 0x8000000000000000;
  }", "=l"()
  ret i64 %self
}

define void @pragmacc_lock() noinline {
  %self = call i64 @pragmacc.self()
  br label %try
try:
  %outcome = cmpxchg ptr addrspace(1) @pragmacc.locked, i64 0, i64 %self syncscope("device") acquire monotonic
  %taken = extractvalue { i64, i1 } %outcome, 1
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
  store atomic i64 0, ptr addrspace(1) @pragmacc.locked syncscope("device") release, align 8
  ret void
}

; ---- Faults. A thread that has exited no longer counts at a barrier or a shuffle. ----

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

; The first error wins. The thread is about to exit, so it gives up the lock if it has it.
define void @pragmacc.report(ptr %site, ptr %text, i64 %kind) cold noinline {
  %address = load i64, ptr addrspace(3) @pragmacc.record
  %record = inttoptr i64 %address to ptr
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
  %self = call i64 @pragmacc.self()
  cmpxchg ptr addrspace(1) @pragmacc.locked, i64 %self, i64 0 syncscope("device") release monotonic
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

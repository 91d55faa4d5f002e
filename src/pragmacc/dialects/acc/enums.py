"""The dialect's enumerations. A member's value is its spelling in the IR."""

from __future__ import annotations

from enum import Flag, StrEnum


class DataClause(StrEnum):
    """The clause that the user wrote, which one entry op and one exit op may share."""

    COPYIN = "acc_copyin"
    COPYIN_READONLY = "acc_copyin_readonly"
    COPY = "acc_copy"
    COPYOUT = "acc_copyout"
    COPYOUT_ZERO = "acc_copyout_zero"
    PRESENT = "acc_present"
    CREATE = "acc_create"
    CREATE_ZERO = "acc_create_zero"
    DELETE = "acc_delete"
    ATTACH = "acc_attach"
    DETACH = "acc_detach"
    NO_CREATE = "acc_no_create"
    PRIVATE = "acc_private"
    FIRSTPRIVATE = "acc_firstprivate"
    DEVICEPTR = "acc_deviceptr"
    GETDEVICEPTR = "acc_getdeviceptr"
    UPDATE_HOST = "acc_update_host"
    UPDATE_SELF = "acc_update_self"
    UPDATE_DEVICE = "acc_update_device"
    USE_DEVICE = "acc_use_device"
    REDUCTION = "acc_reduction"
    DECLARE_DEVICE_RESIDENT = "acc_declare_device_resident"
    DECLARE_LINK = "acc_declare_link"
    CACHE = "acc_cache"
    CACHE_READONLY = "acc_cache_readonly"


class Modifier(Flag):
    """The modifiers of a data clause, as in `copyin(always, readonly: a)`."""

    NONE = 0
    ZERO = 1
    READONLY = 2
    ALWAYSIN = 4
    ALWAYSOUT = 8
    ALWAYS = 12
    CAPTURE = 16


class DeviceType(StrEnum):
    """What a `device_type` clause names. `NONE` marks clauses that come before any."""

    NONE = "none"
    STAR = "star"
    DEFAULT = "default"
    HOST = "host"
    MULTICORE = "multicore"
    NVIDIA = "nvidia"
    RADEON = "radeon"


class ReductionOperator(StrEnum):
    """The operator of a reduction. With `NONE`, only the recipe's combiner says what it is.

    The last four came after LLVM 22, and treat NaN as the `arith` ops of their names do.
    """

    NONE = "none"
    ADD = "add"
    MUL = "mul"
    MAX = "max"
    MIN = "min"
    IAND = "iand"
    IOR = "ior"
    XOR = "xor"
    EQV = "eqv"
    NEQV = "neqv"
    LAND = "land"
    LOR = "lor"
    MAXIMUMF = "maximumf"
    MINIMUMF = "minimumf"
    MAXNUMF = "maxnumf"
    MINNUMF = "minnumf"


class ParDim(StrEnum):
    """A dimension of a launch: gangs are blocks, workers `thread_y`, vector lanes `thread_x`."""

    BLOCK_X = "block_x"
    BLOCK_Y = "block_y"
    BLOCK_Z = "block_z"
    THREAD_X = "thread_x"
    THREAD_Y = "thread_y"
    THREAD_Z = "thread_z"
    SEQUENTIAL = "sequential"

    @property
    def is_block(self) -> bool:
        return self.startswith("block")

    @property
    def is_thread(self) -> bool:
        return self.startswith("thread")


class ParLevel(StrEnum):
    """A level of parallelism, as a directive names it."""

    SEQ = "seq"
    GANG_DIM1 = "gang_dim1"
    GANG_DIM2 = "gang_dim2"
    GANG_DIM3 = "gang_dim3"
    WORKER = "worker"
    VECTOR = "vector"

    @staticmethod
    def gang(dim: int) -> ParLevel:
        return ParLevel(f"gang_dim{dim}")

    @property
    def par_dim(self) -> ParDim:
        return _LEVEL_DIMS[self]


_LEVEL_DIMS = {
    ParLevel.SEQ: ParDim.SEQUENTIAL,
    ParLevel.GANG_DIM1: ParDim.BLOCK_X,
    ParLevel.GANG_DIM2: ParDim.BLOCK_Y,
    ParLevel.GANG_DIM3: ParDim.BLOCK_Z,
    ParLevel.WORKER: ParDim.THREAD_Y,
    ParLevel.VECTOR: ParDim.THREAD_X,
}


class LoopMode(StrEnum):
    """Who decides whether a loop's iterations may run at once."""

    SEQ = "seq"
    INDEPENDENT = "independent"
    AUTO = "auto"


class Combined(StrEnum):
    """The combined construct that a loop was written as."""

    KERNELS_LOOP = "kernels_loop"
    PARALLEL_LOOP = "parallel_loop"
    SERIAL_LOOP = "serial_loop"


class Default(StrEnum):
    """The argument of a `default` clause."""

    PRESENT = "present"
    NONE = "none"


class GangArgType(StrEnum):
    """Which argument of `gang(num: , dim: , static: )` an operand is."""

    NUM = "Num"
    DIM = "Dim"
    STATIC = "Static"


class RecipeKind(StrEnum):
    """The three recipes."""

    PRIVATE = "private_recipe"
    FIRSTPRIVATE = "firstprivate_recipe"
    REDUCTION = "reduction_recipe"


class Construct(StrEnum):
    """Every directive, and the runtime's routines."""

    PARALLEL = "acc_construct_parallel"
    KERNELS = "acc_construct_kernels"
    LOOP = "acc_construct_loop"
    DATA = "acc_construct_data"
    ENTER_DATA = "acc_construct_enter_data"
    EXIT_DATA = "acc_construct_exit_data"
    HOST_DATA = "acc_construct_host_data"
    ATOMIC = "acc_construct_atomic"
    DECLARE = "acc_construct_declare"
    INIT = "acc_construct_init"
    SHUTDOWN = "acc_construct_shutdown"
    SET = "acc_construct_set"
    UPDATE = "acc_construct_update"
    ROUTINE = "acc_construct_routine"
    WAIT = "acc_construct_wait"
    RUNTIME_API = "acc_construct_runtime_api"
    SERIAL = "acc_construct_serial"

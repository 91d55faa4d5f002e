"""Clauses as values, and what else passes ask of the dialect's ops."""

from xdsl.dialects.builtin import IndexType
from xdsl.traits import MemoryEffectKind, get_effects, is_speculatable

from pragmacc.dialects import acc
from pragmacc.dialects.acc import DeviceType
from pragmacc.dialects.parser import parse
from pragmacc.dialects.printer import to_text
from pragmacc.dialects.verifier import verify


def function(body):
    """The module, the function's arguments, and its ops."""
    module = parse(f"func.func @f(%a: memref<f32>, %m: index, %n: index) {{\n{body}\nreturn }}")
    block = module.ops.first.body.block
    return module, block.args, list(block.ops)


def test_a_device_takes_its_own_clause_then_the_default():
    _, (_, m, n), (op, _) = function(
        """acc.parallel async(%m : index, %n : index [#acc.device_type<nvidia>])
        num_workers(%m : index)
        wait({devnum: %m : index, %n : index} [#acc.device_type<host>]) { }"""
    )
    assert acc.ASYNC.get(op) == acc.ASYNC.get(op, DeviceType.HOST) == acc.Async(m)
    assert acc.ASYNC.get(op, DeviceType.NVIDIA) == acc.Async(n)
    assert acc.NUM_WORKERS.get(op, DeviceType.NVIDIA) is m
    assert acc.WAIT.get(op, DeviceType.HOST) == acc.Wait((n,), devnum=m)
    assert acc.WAIT.get(op, DeviceType.NVIDIA) is None
    assert acc.GANG.get(op) is None


def test_star_stands_only_for_devices_that_the_directive_does_not_name():
    _, (_, m, n), (op, _) = function(
        """acc.parallel vector_length(%m : index, %n : index [#acc.device_type<star>])
        async([#acc.device_type<nvidia>]) { }"""
    )
    assert acc.VECTOR_LENGTH.get(op, DeviceType.MULTICORE) is n
    assert acc.VECTOR_LENGTH.get(op, DeviceType.NVIDIA) is m


def test_changing_one_clause_leaves_the_others():
    module, (_, m, n), (entry, op, _) = function(
        """%0 = acc.present varPtr(%a : memref<f32>) -> memref<f32>
        acc.kernels async(%m : index) num_workers(%n : index) wait { }"""
    )
    acc.NUM_GANGS.set(op, (m, n), DeviceType.HOST)
    acc.ASYNC.set(op, acc.Async())
    acc.WAIT.remove(op)
    acc.DATA.add(op, entry.acc_var)
    verify(module)
    assert (
        "acc.kernels dataOperands(%0 : memref<f32>) async num_gangs({%arg1 : index, %arg2 : index} "
        "[#acc.device_type<host>]) num_workers(%arg2 : index) {"
    ) in to_text(module)
    acc.DATA.remove(op, entry.acc_var)
    acc.NUM_GANGS.set(op, None, DeviceType.HOST)
    assert list(op.operands) == [n]


def test_queues_read_alike_on_directives_without_device_types():
    _, (_, m, n), (wait, environment, _) = function(
        """acc.wait async(%m : index)
        acc.kernel_environment wait_devnum(%m : index) wait(%n : index) { }"""
    )
    assert (acc.ASYNC.get(wait), acc.WAIT.get(wait)) == (acc.Async(m), acc.Wait())
    assert acc.ASYNC.get(environment) is None
    acc.WAIT.copy(environment, wait)
    assert acc.WAIT.get(wait, DeviceType.NVIDIA) == acc.Wait((n,), m)


def test_a_loop_knows_its_mode_and_levels_on_each_device():
    _, _, (_, kernels, _) = function(
        """%two = arith.constant 2 : i32
        acc.kernels {
          acc.loop gang({dim=%two : i32}) vector([#acc.device_type<nvidia>])
              control(%i : index) = (%m : index) to (%n : index) step (%n : index) {
            acc.yield
          } attributes {seq = [#acc.device_type<host>]}
          acc.terminator
        }"""
    )
    loop = kernels.region.block.first_op
    assert (loop.mode(), loop.mode(DeviceType.HOST)) == (acc.LoopMode.AUTO, acc.LoopMode.SEQ)
    assert loop.levels(DeviceType.HOST) == ()
    dims = [level.par_dim for level in loop.levels(DeviceType.NVIDIA)]
    assert dims == [acc.ParDim.BLOCK_Y, acc.ParDim.THREAD_X]
    assert loop.inclusive == (False,)


def test_a_routine_keeps_each_level():
    for level in acc.ParLevel:
        (routine,) = parse(to_text(acc.RoutineOp("r", "f", level=level))).ops
        assert acc.ROUTINE_LEVEL.get(routine, DeviceType.NVIDIA) is level


def test_a_kernels_arguments_follow_its_operands():
    module, (a, m, _), (width, kernel, _) = function(
        """%0 = acc.par_width {par_dim = #acc.par_dim<block_x>}
        acc.compute_region ins(%x = %m) : (index) { } {origin = "acc.parallel"}"""
    )
    inner = kernel.add_input(a)
    assert kernel.add_launch(width.output) is kernel.width_argument(acc.ParDim.BLOCK_X)
    assert kernel.operand_for(kernel.input_arguments[0]) is m
    kernel.remove_argument(kernel.input_arguments[0])
    verify(module)
    assert kernel.operand_for(inner) is a
    assert kernel.body.arg_types == (IndexType(), a.type)


def test_a_variable_is_named_by_its_clause_or_its_definition():
    _, (a, _, _), (_, plain, named, _) = function(
        """%0 = memref.alloca() {acc.var_name = #acc.var_name<"t">} : memref<f32>
        %1 = acc.copyin varPtr(%0 : memref<f32>) -> memref<f32>
        %2 = acc.copyin varPtr(%0 : memref<f32>) -> memref<f32> {name = "t[0:1]"}"""
    )
    assert [acc.variable_name(v) for v in (plain.acc_var, named.acc_var, a)] == [
        "t",
        "t[0:1]",
        None,
    ]


def test_effects_say_which_memory_is_touched():
    _, (a, _, _), (entry, exit, storage, local, _) = function(
        """%0 = acc.create varPtr(%a : memref<f32>) -> memref<f32>
        acc.copyout accPtr(%0 : memref<f32>) to varPtr(%a : memref<f32>)
        %1 = acc.privatize : () -> !acc.private_type<memref<f32>>
        %2 = acc.private_local %1 : (!acc.private_type<memref<f32>>) -> memref<f32>"""
    )

    def touched(op):
        return {(effect.kind, effect.value) for effect in get_effects(op) if effect.value}

    assert touched(entry) == {(MemoryEffectKind.WRITE, entry.acc_var)}
    assert touched(exit) == {(MemoryEffectKind.READ, entry.acc_var), (MemoryEffectKind.WRITE, a)}
    assert touched(storage) == {(MemoryEffectKind.ALLOC, storage.result)}
    assert get_effects(local) and not is_speculatable(local)

/* What the Python binding calls, beside abi.h. These fail as the calls of abi.h do. */
#ifndef PRAGMACC_API_H
#define PRAGMACC_API_H

#include "abi.h"

/* ---- Devices. A type is one of pragmacc's own names, in any case. ---- */

/* The name of the calling thread's device type. */
PRAGMACC_EXPORT const char *pragmacc_device_type(void);
/* The same, but it cannot fail: NULL until a device has been chosen. */
PRAGMACC_EXPORT const char *pragmacc_chosen_device_type(void);
PRAGMACC_EXPORT int64_t pragmacc_device_number(const char *type);
PRAGMACC_EXPORT int64_t pragmacc_device_count(const char *type);
/* A negative number keeps the one that this type had. */
PRAGMACC_EXPORT void pragmacc_choose_device(const char *type, int64_t number);
/* NULL if the type can run. */
PRAGMACC_EXPORT const char *pragmacc_why_unavailable(const char *type);
PRAGMACC_EXPORT void pragmacc_describe(const char *type, char *text, int64_t size);
/* Says that the caller cannot compile for a type. `reason` must live as long as the process. */
PRAGMACC_EXPORT void pragmacc_rule_out(const char *type, const char *reason);

/* Takes what PRAGMACC_SIM_ORDER takes, and holds for later launches. */
PRAGMACC_EXPORT void pragmacc_set_sim_order(const char *order);

/* ---- Queues and data ---- */

/* Whether the queue has finished. If it has failed, so does this. */
PRAGMACC_EXPORT int64_t pragmacc_async_test(pragmacc_site site, int64_t queue);
PRAGMACC_EXPORT int64_t pragmacc_async_test_all(pragmacc_site site);
PRAGMACC_EXPORT int64_t pragmacc_is_present(const pragmacc_section *section);
/* Whether any device has a mapping or unfinished work. It cannot fail. */
PRAGMACC_EXPORT int64_t pragmacc_holds_host_memory(void);
/* The same, but of the mappings only those count that share a byte with this section. */
PRAGMACC_EXPORT int64_t pragmacc_may_use(const pragmacc_section *section);
/* Finishes the work of every device. Errors stay on their queues. */
PRAGMACC_EXPORT void pragmacc_drain(void);
/* Prints what `check` finds that the program has left undone. Only the first call counts, and the
 * process makes one as it exits. */
PRAGMACC_EXPORT void pragmacc_check_at_exit(void);
/* Code that is not instrumented reads, at `reader`, the array that `site` has just mapped. */
PRAGMACC_EXPORT void pragmacc_check_foresee(pragmacc_site site, char *address, pragmacc_site reader,
                                            int64_t is_partial);

/* ---- Calls from Python ---- */

/* Takes PyEval_SaveThread, PyEval_RestoreThread and PyErr_CheckSignals. */
PRAGMACC_EXPORT void pragmacc_bind_python(void *(*release)(void), void (*acquire)(void *),
                                          int (*check_signals)(void));
/* `pragmacc_call` for a caller that holds the GIL. It runs without the GIL, runs Python's signal
 * handlers now and then, and flushes standard output. If a handler raises, the answer is
 * PRAGMACC_INTERRUPTED and the exception is left set. */
PRAGMACC_EXPORT int64_t pragmacc_python_call(void (*entry)(int64_t *), int64_t *slots,
                                             pragmacc_error *error);
/* An entry that calls the function in slot 0 with the next five, and leaves its answer there. */
PRAGMACC_EXPORT void pragmacc_apply(int64_t *slots);

#endif

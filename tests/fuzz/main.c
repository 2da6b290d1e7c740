/* libFuzzer's entry point. FUZZ_TARGET names the target. */
#include "fuzz/targets.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const char *target = getenv("FUZZ_TARGET");
    fuzz_target(target ? target : "detect", (struct span){(const char *)bytes, size});
    return 0;
}

#include "support.h"

#include "util/byte_mask.h"

/* Whichever vector instructions this build uses, at every length and alignment. */
TEST(the_mask_is_that_of_a_plain_loop)
{
    uint64_t seed = 1;
    for (size_t size = 0; size <= 2 * MASK_BYTES; size++) {
        for (size_t offset = 0; offset < 16; offset++) {
            char *bytes = malloc(offset + size + !size);
            const char wanted = offset % 2 ? ';' : '\xff';
            uint64_t expected = 0;
            assert_non_null(bytes);
            for (size_t i = 0; i < size; i++) {
                bytes[offset + i] = (char)(random_below(&seed, 3) ? random_below(&seed, 256)
                                                                  : (unsigned char)wanted);
                if (i < MASK_BYTES && bytes[offset + i] == wanted)
                    expected |= UINT64_C(1) << i;
            }
            assert_true(byte_mask((struct span){bytes + offset, size}, wanted) == expected);
            free(bytes);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_mask_is_that_of_a_plain_loop)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

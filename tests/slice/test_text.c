#include "tests/support/layouts.h"

Test(cpu_text, gives_the_masks_and_the_numbers) {
    static const char *const spellings[] = {
        "1:-1, ..., None, ::-2, 3", "[1:-1,...,None,::-2,3]",
        "\t+1 : -1 : , ... , np.newaxis , None:None:-2 , 3 ,\r\n",
        " [ 01:-1:1, ..., newaxis, : :-2, 3, ] "};
    for (size_t s = 0; s < sizeof spellings / sizeof *spellings; ++s) {
        const sinter_slice_spec spec = parsed(spellings[s]);
        cr_assert(spec.count == 5 && spec.ellipsis_mask == 2 && spec.new_axis_mask == 4 &&
                      spec.begin_mask == 8 && spec.end_mask == 8 && spec.shrink_mask == 16,
                  "%s", spellings[s]);
        cr_assert(spec.begin[0] == 1 && spec.end[0] == -1 && spec.step[0] == 1 &&
                  spec.step[3] == -2 && spec.begin[4] == 3);
    }
    cr_assert(parsed("").count == 0 && parsed("[]").count == 0);
    cr_assert_eq(parsed("::-9223372036854775808").step[0], INT64_MIN);
}

Test(cpu_text, errors_give_the_position) {
    static const char *const cases[][2] = {
        {"1:2, x",
         "position 6 of \"1:2, x\": expected an integer, ':', '...' or None, but found 'x'"},
        {"1,,2", "position 3"},
        {"1 2", "position 3 of \"1 2\": expected ',' or the end, but found '2'"},
        {"1:2:3:4", "position 6"},
        {"1.5", "position 2"},
        {"..", "position 1"},
        {"3:-", "position 4 of \"3:-\": expected a digit, but found the end"},
        {"::0", "position 3 of \"::0\": the step is 0"},
        {"..., 1, ...", "position 9 of \"..., 1, ...\": this is a second ellipsis"},
        {":9223372036854775808", "position 2 of \":9223372036854775808\": the number does not fit"},
        {"[1:2", "position 5 of \"[1:2\": expected ',' or ']'"},
        {"1]", "position 2"},
        {"[1] 2", "position 5"},
        {"0, \xe2\x80\xa6", "found the byte 0xe2"},
        {":,:,:,:,:,:,:,:,:,:,:,:,:,:,:,:,:,:,:,:,:,:,:,:,:,:,:,:,:,:,:,:,:",
         "at most 32 entries"}};
    sinter_slice_spec spec = {.count = 7};
    for (size_t c = 0; c < sizeof cases / sizeof *cases; ++c)
        REFUSED(sinter_slice_parse(cases[c][0], &spec), cases[c][1]);
    cr_assert_eq(spec.count, 7);
    REFUSED(sinter_slice_parse(NULL, &spec), "text is NULL");
    REFUSED(sinter_slice_parse(":", NULL), "spec is NULL");
}

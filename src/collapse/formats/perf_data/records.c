#include "collapse/formats/perf_data/records.h"

#if HAVE_ZSTD
#include <zstd.h>
#include <zstd_errors.h>
#endif

enum { UNPACKED_AT_ONCE = 256 * 1024 };

static void end_at_damage(struct records *records, uint64_t offset, const char *cause)
{
    damage_add(records->damage, 0, "byte %ju: %s", (uintmax_t)offset, cause);
    records->has_ended = records->is_cut_off = true;
}

/* Sets what a record's header says, and returns its size. `bytes` may hold less than that. */
static size_t parse_record(struct span bytes, struct perf_record *record)
{
    struct cursor cursor = cursor_over(bytes);
    *record = (struct perf_record){.type = take_u32(&cursor)};
    record->misc = take_u16(&cursor);
    size_t size = take_u16(&cursor);
    record->content = span_from(span_head(bytes, size), RECORD_HEADER_SIZE);
    return size;
}

#if HAVE_ZSTD

void records_free(struct records *records)
{
    ZSTD_freeDStream(records->decoder);
    buffer_free(&records->unpacked);
}

static rk_status unpack_more(struct records *records, rk_error *error)
{
    struct buffer *unpacked = &records->unpacked;
    if (!records->decoder)
        records->decoder = ZSTD_createDStream();
    if (!records->decoder || !buffer_reserve(unpacked, UNPACKED_AT_ONCE))
        return fail_memory(error);
    unpacked->size -= records->unpacked_start;
    memmove(unpacked->at, unpacked->at + records->unpacked_start, unpacked->size);
    records->unpacked_start = 0;

    ZSTD_inBuffer in = {records->packed.at, records->packed.size, 0};
    ZSTD_outBuffer out = {unpacked->at + unpacked->size, UNPACKED_AT_ONCE, 0};
    size_t result = ZSTD_decompressStream(records->decoder, &out, &in);
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
        return fail_memory(error);
    if (ZSTD_isError(result))
        end_at_damage(records, records->packed_offset,
                      "a compressed record is damaged, which hides all later ones");
    records->packed = span_from(records->packed, in.pos);
    records->may_have_output = records->packed.size || out.pos == out.size;
    unpacked->size += out.pos;
    return RK_OK;
}

#else

void records_free(struct records *records)
{
    buffer_free(&records->unpacked);
}

static rk_status unpack_more(struct records *records, rk_error *error)
{
    (void)records;
    return fail_with(error, RK_ERROR_DATA,
                     "its records are compressed, and this build lacks libzstd; install "
                     "libzstd-dev and build again, or run: perf script -i FILE | rekindle");
}

#endif

static bool take_unpacked(struct records *records, struct perf_record *record)
{
    struct span bytes = span_from(buffer_span(&records->unpacked), records->unpacked_start);
    size_t size = parse_record(bytes, record);
    if (bytes.size < RECORD_HEADER_SIZE || bytes.size < size)
        return false;
    if (size < RECORD_HEADER_SIZE)
        end_at_damage(records, records->packed_offset,
                      "a compressed record has no size, which hides all later ones");
    record->offset = records->packed_offset;
    records->unpacked_start += size;
    return true;
}

static void begin_unpacking(struct records *records, const struct perf_record *record)
{
    struct cursor cursor = cursor_over(record->content);
    bool is_padded = record->type == RECORD_COMPRESSED_PADDED;
    records->packed = is_padded ? cursor_bytes(&cursor, take_u64(&cursor)) : record->content;
    records->packed_offset = record->offset;
    records->may_have_output = true;
}

/* Two types of record are followed by data that their size leaves out. */
static uint64_t size_of_appendix(const struct perf_record *record)
{
    struct cursor cursor = cursor_over(record->content);
    return record->type == RECORD_TRACING_DATA ? take_u32(&cursor)
           : record->type == RECORD_AUX_TRACE  ? take_u64(&cursor)
                                               : 0;
}

static void end_at_end_of_input(struct records *records, bool is_inside_record)
{
    records->has_ended = true;
    if (is_inside_record || records->unpacked.size > records->unpacked_start)
        end_at_damage(records, records->offset, "the file ends inside a record");
    else if (records->offset < records->file->records_end &&
             records->file->records_end != UNSTATED_END)
        end_at_damage(records, records->offset, "the file ends before its next record");
}

static rk_status take_from_file(struct records *records, struct perf_record *record,
                                rk_error *error)
{
    struct input *input = records->file->reading->input;
    struct span bytes = SPAN("");
    TRY(skip_input(input, records->lent, error));
    records->lent = 0;
    if (records->offset < records->file->records_end)
        TRY(input_peek(input, RECORD_HEADER_SIZE, &bytes, error));
    size_t size = parse_record(bytes, record);
    if (size > bytes.size)
        TRY(input_peek(input, size, &bytes, error));

    if (bytes.size < MAX(size, RECORD_HEADER_SIZE)) {
        end_at_end_of_input(records, bytes.size > 0);
    } else if (size < RECORD_HEADER_SIZE) {
        end_at_damage(records, records->offset, "a record has no size, which hides all later ones");
    } else {
        parse_record(bytes, record);
        record->offset = records->offset;
        records->lent = size + MIN(size_of_appendix(record), INT64_MAX);
        records->offset += records->lent;
    }
    return RK_OK;
}

rk_status records_next(struct records *records, struct perf_record *record, rk_error *error)
{
    while (!records->has_ended && !take_unpacked(records, record)) {
        if (records->may_have_output) {
            TRY(unpack_more(records, error));
            continue;
        }
        TRY(take_from_file(records, record, error));
        if (record->type != RECORD_COMPRESSED && record->type != RECORD_COMPRESSED_PADDED)
            break;
        begin_unpacking(records, record);
    }
    return RK_OK;
}

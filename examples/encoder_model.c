/* A model file holds MAGIC, the sizes, and then the arrays in the order of encoder_model.h. */
#include "encoder_model.h"

#include "encoder_errors.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#define MAGIC "SINTENC1"

/* Far above any real model's sizes, and low enough that their products cannot overflow. */
enum { LARGEST_SIZE = 1 << 22, MOST_LAYERS = 1 << 10 };

typedef struct model_file {
    sinter_context *ctx;
    FILE *stream;
    const char *name;
} model_file;

/* Says whether the file had that many bytes left. */
static int try_to_read(const model_file *file, void *bytes, size_t count) {
    const size_t got = fread(bytes, 1, count, file->stream);
    if (ferror(file->stream))
        fail("cannot read %s: %s", file->name, strerror(errno));
    return got == count;
}

static void read_bytes(const model_file *file, void *bytes, size_t count) {
    if (!try_to_read(file, bytes, count))
        fail("%s is cut short: it ends before the model does", file->name);
}

static void check_size(const model_file *file, const char *what, int size, int limit) {
    if (size < 1 || size > limit)
        fail("%s is damaged: its %s is %d, and not from 1 to %d", file->name, what, size, limit);
}

static encoder_sizes read_header(const model_file *file) {
    char magic[sizeof MAGIC - 1];
    if (!try_to_read(file, magic, sizeof magic) || memcmp(magic, MAGIC, sizeof magic) != 0)
        fail("%s is not a model from encoder_export.py", file->name);
    encoder_sizes sizes;
    read_bytes(file, &sizes, sizeof sizes);
    check_size(file, "number of words", sizes.vocabulary, LARGEST_SIZE);
    check_size(file, "number of positions", sizes.positions, LARGEST_SIZE);
    check_size(file, "width", sizes.width, LARGEST_SIZE);
    check_size(file, "number of heads", sizes.heads, sizes.width);
    check_size(file, "inner width", sizes.inner_width, LARGEST_SIZE);
    check_size(file, "number of layers", sizes.layers, MOST_LAYERS);
    if (sizes.width % sizes.heads != 0)
        fail("%s is damaged: %d heads cannot share a width of %d", file->name, sizes.heads,
             sizes.width);
    if (!(sizes.epsilon > 0 && sizes.epsilon < 1))
        fail("%s is damaged: its epsilon is %g", file->name, sizes.epsilon);
    return sizes;
}

static void check_finite(const model_file *file, const float *values, size_t count) {
    for (size_t i = 0; i < count; ++i)
        if (!isfinite(values[i]))
            fail("%s is damaged: it holds the number %g", file->name, values[i]);
}

static sinter_tensor read_tensor(const model_file *file, sinter_dtype dtype, int rank,
                                 const int64_t *shape) {
    const size_t count = (size_t)(rank == 1 ? shape[0] : shape[0] * shape[1]);
    const size_t bytes = count * sinter_dtype_size(dtype);
    void *values = malloc(bytes); // NOLINT(*UnixAPI): read_header lets no size be 0
    if (!values)
        fail("%s is damaged or too large: one of its arrays takes %zu bytes", file->name, bytes);
    read_bytes(file, values, bytes);
    if (dtype == SINTER_F32)
        check_finite(file, values, count);
    sinter_tensor tensor;
    check(sinter_tensor_alloc(file->ctx, dtype, rank, shape, &tensor));
    check(sinter_upload(file->ctx, values, &tensor));
    free(values);
    return tensor;
}

static sinter_tensor read_vector(const model_file *file, int64_t length) {
    return read_tensor(file, SINTER_F32, 1, &length);
}

static sinter_tensor read_matrix(const model_file *file, sinter_dtype dtype, int64_t rows,
                                 int64_t columns) {
    return read_tensor(file, dtype, 2, (int64_t[]){rows, columns});
}

static encoder_linear read_linear(const model_file *file, int64_t inputs, int64_t outputs) {
    encoder_linear linear;
    sinter_tensor unpacked = read_matrix(file, SINTER_I8, inputs, outputs);
    check(sinter_qgemm_pack(file->ctx, &unpacked, &linear.weights));
    check(sinter_tensor_free(file->ctx, &unpacked));
    linear.scales = read_vector(file, outputs);
    linear.bias = read_vector(file, outputs);
    return linear;
}

static encoder_norm read_norm(const model_file *file, int64_t width) {
    encoder_norm norm;
    norm.weight = read_vector(file, width);
    norm.bias = read_vector(file, width);
    norm.balance = read_vector(file, width);
    return norm;
}

static void read_layer(const model_file *file, const encoder_sizes *sizes, encoder_layer *layer) {
    const int64_t width = sizes->width;
    layer->qkv = read_linear(file, width, 3 * width);
    layer->attention_output = read_linear(file, width, width);
    layer->attention_norm = read_norm(file, width);
    layer->up = read_linear(file, width, sizes->inner_width);
    layer->down = read_linear(file, sizes->inner_width, width);
    layer->output_norm = read_norm(file, width);
}

encoder_model *encoder_model_read(sinter_context *ctx, FILE *stream, const char *name) {
    const model_file file = {ctx, stream, name};
    const encoder_sizes sizes = read_header(&file);
    encoder_model *model = allocate(sizeof *model + (size_t)sizes.layers * sizeof *model->layers);
    model->sizes = sizes;
    model->words = read_matrix(&file, SINTER_I8, sizes.vocabulary, sizes.width);
    model->word_scales = read_vector(&file, sizes.width);
    model->positions = read_matrix(&file, SINTER_F32, sizes.positions, sizes.width);
    model->embedding_norm = read_norm(&file, sizes.width);
    for (int i = 0; i < sizes.layers; ++i)
        read_layer(&file, &sizes, &model->layers[i]);
    if (fgetc(stream) != EOF)
        fail("%s is damaged: it goes on after the model ends", name);
    return model;
}

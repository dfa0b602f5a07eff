/* Reads a line of token numbers for each sentence, and prints a line with its embedding.

   cc -O2 encoder*.c $(pkg-config --cflags --libs sinter) -o encoder
   python3 encoder_export.py sentence-transformers/all-MiniLM-L6-v2 minilm.bin
   echo "A cat sat." | python3 encoder_tokenize.py sentence-transformers/all-MiniLM-L6-v2 |
       ./encoder minilm.bin */
#include "encoder.h"
#include "encoder_errors.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

enum { DEFAULT_BATCH = 8, DEFAULT_LENGTH = 128, LARGEST_COUNT = 1 << 20 };

static const char usage[] = "usage: encoder MODEL [BATCH [LENGTH]] <TOKENS";

static int parse_count(const char *text) {
    char *end;
    const long count = strtol(text, &end, 10);
    if (*end != '\0' || count < 1 || count > LARGEST_COUNT)
        fail("\"%s\" is not a count from 1 to %d\n%s", text, LARGEST_COUNT, usage);
    return (int)count;
}

static encoder_model *load_model(sinter_context *ctx, const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file)
        fail("cannot open %s: %s", path, strerror(errno));
    encoder_model *model = encoder_model_read(ctx, file, path);
    fclose(file);
    return model;
}

/* The next character of the input, which stays there. */
static int peek(void) {
    return ungetc(getchar(), stdin);
}

/* Skips blanks, and takes the newline if that comes next. */
static int line_has_ended(void) {
    while (peek() != '\n' && isspace(peek()))
        getchar();
    if (peek() != '\n')
        return peek() == EOF;
    getchar();
    return 1;
}

static int32_t read_token(long line, int vocabulary) {
    int32_t token = 0;
    while (isdigit(peek()) && token < vocabulary)
        token = 10 * token + (getchar() - '0');
    if (token >= vocabulary || !(isspace(peek()) || peek() == EOF))
        fail("line %ld has a token that is not a number from 0 to %d", line, vocabulary - 1);
    return token;
}

static void read_sentence(long line, int vocabulary, int length, int32_t *tokens) {
    for (int count = 0; !line_has_ended(); ++count) {
        if (count == length)
            fail("line %ld has more than %d tokens", line, length);
        tokens[count] = read_token(line, vocabulary);
    }
}

static void print_rows(const float *values, int rows, int width) {
    for (int row = 0; row < rows; ++row)
        for (int column = 0; column < width; ++column)
            printf("%.6f%c", *values++, column + 1 < width ? ' ' : '\n');
}

int main(int argc, char **argv) {
    if (argc < 2 || argc > 4)
        fail("%s", usage);
    const int batch = argc > 2 ? parse_count(argv[2]) : DEFAULT_BATCH;
    const int length = argc > 3 ? parse_count(argv[3]) : DEFAULT_LENGTH;

    sinter_context *ctx;
    check(sinter_context_create("auto", &ctx));
    encoder_model *model = load_model(ctx, argv[1]);
    encoder sentences = encoder_create(ctx, model, batch, length);

    const size_t token_count = (size_t)batch * (size_t)length;
    int32_t *tokens = allocate(token_count * sizeof *tokens);
    float *embeddings = allocate((size_t)batch * (size_t)model->sizes.width * sizeof *embeddings);
    for (long line = 0; peek() != EOF;) {
        for (size_t i = 0; i < token_count; ++i)
            tokens[i] = ENCODER_PADDING;
        int rows = 0;
        for (int32_t *row = tokens; rows < batch && peek() != EOF; ++rows, row += length)
            read_sentence(++line, model->sizes.vocabulary, length, row);
        encoder_run(&sentences, tokens, embeddings);
        print_rows(embeddings, rows, model->sizes.width);
    }

    free(embeddings);
    free(tokens);
    encoder_destroy(&sentences);
    free(model);
    sinter_context_destroy(ctx);
    return EXIT_SUCCESS;
}

/* The equations of the model problems, a row at a time. docs/performance.md describes them. */
#ifndef PERF_SOLVES_MODELS_H
#define PERF_SOLVES_MODELS_H

#include <stdbool.h>
#include <stdint.h>

enum { AXES = 3, LONGEST_ROW = 81 };

/* The nodes are numbered with x fastest, and the unknowns of one node are adjacent. */
typedef struct node_grid {
    int side;
    int extents[AXES];
} node_grid;

typedef struct matrix_row {
    int length;
    int32_t columns[LONGEST_ROW]; /* rising */
    double values[LONGEST_ROW];
} matrix_row;

typedef struct model {
    const char *name;
    int dimensions;
    int unknowns; /* of a node. If there are several, they are its displacements. */
    bool is_symmetric;
    /* Appends the entries of one unknown of the node that is `at` these places along the axes. */
    void (*fill_row)(const node_grid *grid, const int at[AXES], int unknown, matrix_row *row);
} model;

extern const model model_poisson, model_plane, model_layers, model_box, model_jumps,
    model_convection, model_elasticity;

node_grid model_grid(const model *kind, int side);
double model_right_side(const model *kind, int unknown);

/* For elasticity. */
void model_coordinates(const int at[AXES], double coordinates[AXES]);

#endif

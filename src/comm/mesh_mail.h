/* The moves of comm/mesh.h for data on either side. Per-item kernels pack and unpack, and the
 * halo's transport carries the messages, so with put a GPU's mesh never touches the host. Real
 * planes have no gaps, and modes are complex. Every move is collective. */
#pragma once

#include "comm/exchange.h"
#include "comm/mesh.h"

/* All of it is private. */
typedef struct {
    Mesh *mesh;
    Side side;
    Exchange exchange;
    Array rows_with, visitors;
} MeshMail;

/* It borrows the mesh. */
void mesh_mail_init(MeshMail *mail, Mesh *mesh, Side side, Transport transport);
void mesh_mail_release(MeshMail *mail);

/* These two are of one field. */
void mesh_mail_sum_bricks(MeshMail *mail, Array *brick, Array *planes);
void mesh_mail_planes_to_rows(MeshMail *mail, int line, Array *planes, Array *rows);

void mesh_mail_rows_to_planes(MeshMail *mail, int fields, int line, Array *rows, Array *planes);
void mesh_mail_fill_bricks(MeshMail *mail, int fields, Array *planes, Array *brick);

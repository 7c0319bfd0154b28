/* The functions of HDF5 that are wrapped. A row has the result, the name, the parameters, and what
 * is done before the call: a function of call.h, without its prefix.
 *
 * CALL is one function, and BOTH also its asynchronous form, which has the program's file, function
 * and line before these parameters and an event set after them. A parameter's name gives its type;
 * see wrappers.c. This file is included once for each use of the table. */

/* clang-format off */
BOTH(hid_t, H5Fcreate, H5Fcreate_async, (name, flags, list, access),
     file_open(&call, name, IOT_TO_CREATE, access))
BOTH(hid_t, H5Fopen, H5Fopen_async, (name, flags, access),
     file_open(&call, name, flags & 1 ? IOT_TO_UPDATE : IOT_TO_READ, access))
BOTH(hid_t, H5Freopen, H5Freopen_async, (id), file_again(&call, id))
CALL(hid_t, H5Iget_file_id, (id), file_again(&call, id))
BOTH(int, H5Fflush, H5Fflush_async, (id, choice), file_flush(&call, id))
CALL(int, H5Fstart_swmr_write, (id), file_flush(&call, id))

BOTH(int, H5Fclose, H5Fclose_async, (id), close(&call, id, IOT_ID_FILE))
BOTH(int, H5Dclose, H5Dclose_async, (id), close(&call, id, IOT_ID_DATASET))
BOTH(int, H5Gclose, H5Gclose_async, (id), close(&call, id, IOT_ID_GROUP))
BOTH(int, H5Tclose, H5Tclose_async, (id), close(&call, id, IOT_ID_TYPE))
BOTH(int, H5Aclose, H5Aclose_async, (id), close(&call, id, IOT_ID_ATTRIBUTE))
BOTH(int, H5Oclose, H5Oclose_async, (id), close(&call, id, IOT_ID_OBJECT))
CALL(int, H5Idec_ref, (id), close(&call, id, IOT_ID_ANY))
CALL(int, H5Rdestroy, (out), reference_destroy(&call))
CALL(int, H5close, (), shut_down(&call))
CALL(int, H5Eget_auto2, (id, out, data), exit_sign(&call, data))

CALL(hid_t, H5Screate_simple, (rank, sizes, limits), space_create(&call, rank, sizes))
CALL(int, H5Sselect_hyperslab, (space, choice, start, stride, sizes, block), space_change(space))
CALL(int, H5Sselect_elements, (space, choice, size, start), space_change(space))
CALL(int, H5Sselect_all, (space), space_change(space))
CALL(int, H5Sselect_none, (space), space_change(space))
CALL(int, H5Sselect_copy, (space, id), space_change(space))
CALL(int, H5Smodify_select, (space, choice, id), space_change(space))
CALL(int, H5Sset_extent_simple, (space, rank, sizes, limits), space_change(space))
CALL(int, H5Sset_extent_none, (space), space_change(space))
CALL(int, H5Sextent_copy, (space, id), space_change(space))

CALL(hid_t, H5Dcreate1, (id, name, type, space, creation),
     dataset_create(&call, id, name, type, space, creation))
BOTH(hid_t, H5Dcreate2, H5Dcreate_async, (id, name, type, space, list, creation, access),
     dataset_create(&call, id, name, type, space, creation))
CALL(hid_t, H5Dcreate_anon, (id, type, space, creation, access),
     dataset_create(&call, id, NULL, type, space, creation))
CALL(hid_t, H5Dopen1, (id, name), open(&call, id, name, IOT_ID_DATASET))
BOTH(hid_t, H5Dopen2, H5Dopen_async, (id, name, access), open(&call, id, name, IOT_ID_DATASET))
BOTH(int, H5Dset_extent, H5Dset_extent_async, (id, sizes),
     dataset_resize(&call, id, IOT_OP_DEFINE, sizes))
CALL(int, H5Dextend, (id, sizes), dataset_resize(&call, id, IOT_OP_DEFINE, NULL))
CALL(int, H5Drefresh, (id), dataset_resize(&call, id, IOT_OP_OPEN, NULL))
BOTH(int, H5Orefresh, H5Orefresh_async, (id), dataset_resize(&call, id, IOT_OP_OPEN, NULL))
CALL(hid_t, H5Dget_space, (id), dataset_space(&call, id))
CALL(hid_t, H5Dget_type, (id), type_of(&call, id, IOT_ID_DATASET))

BOTH(int, H5Dwrite, H5Dwrite_async, (id, type, space, file_space, list, data),
     transfer(&call, IOT_OP_WRITE, id, type, space, file_space, list, data))
BOTH(int, H5Dread, H5Dread_async, (id, type, space, file_space, list, data),
     transfer(&call, IOT_OP_READ, id, type, space, file_space, list, data))
BOTH(int, H5Dwrite_multi, H5Dwrite_multi_async,
     (size, ids, types, spaces, file_spaces, list, buffers),
     transfers(&call, IOT_OP_WRITE, size, ids, types, spaces, file_spaces, list, buffers))
BOTH(int, H5Dread_multi, H5Dread_multi_async,
     (size, ids, types, spaces, file_spaces, list, buffers),
     transfers(&call, IOT_OP_READ, size, ids, types, spaces, file_spaces, list, buffers))
CALL(int, H5Dwrite_chunk, (id, list, flags, sizes, size, data), chunk_write(&call, id, size))
CALL(int, H5Dread_chunk, (id, list, sizes, out, data), chunk_read(&call, id, data, NULL))
CALL(int, H5Dread_chunk1, (id, list, sizes, out, data), chunk_read(&call, id, data, NULL))
CALL(int, H5Dread_chunk2, (id, list, sizes, out, data, count), chunk_read(&call, id, data, count))
CALL(int, H5Dget_chunk_storage_size, (id, sizes, bytes), chunk_size(&call, id, bytes))
CALL(int, H5Dget_chunk_info_by_coord, (id, sizes, out, data, bytes), chunk_size(&call, id, bytes))
BOTH(int, H5Ocopy, H5Ocopy_async, (id, name, to, to_name, list, creation),
     copy(&call, id, name, to, to_name))

CALL(hid_t, H5Gcreate1, (id, name, size), group_create(&call, id, name))
BOTH(hid_t, H5Gcreate2, H5Gcreate_async, (id, name, list, creation, access),
     group_create(&call, id, name))
CALL(hid_t, H5Gcreate_anon, (id, creation, access), group_create(&call, id, NULL))
CALL(hid_t, H5Gopen1, (id, name), open(&call, id, name, IOT_ID_GROUP))
BOTH(hid_t, H5Gopen2, H5Gopen_async, (id, name, access), open(&call, id, name, IOT_ID_GROUP))

CALL(int, H5Tcommit1, (id, name, type), type_commit(&call, id, name, type))
BOTH(int, H5Tcommit2, H5Tcommit_async, (id, name, type, list, creation, access),
     type_commit(&call, id, name, type))
CALL(int, H5Tcommit_anon, (id, type, creation, access), type_commit(&call, id, NULL, type))
CALL(hid_t, H5Topen1, (id, name), open(&call, id, name, IOT_ID_TYPE))
BOTH(hid_t, H5Topen2, H5Topen_async, (id, name, access), open(&call, id, name, IOT_ID_TYPE))

BOTH(hid_t, H5Oopen, H5Oopen_async, (id, name, access), open(&call, id, name, IOT_ID_OBJECT))
BOTH(hid_t, H5Oopen_by_idx, H5Oopen_by_idx_async, (id, name, choice, order, number, access),
     open(&call, id, NULL, IOT_ID_OBJECT))
CALL(hid_t, H5Oopen_by_addr, (id, number), open(&call, id, NULL, IOT_ID_OBJECT))
CALL(hid_t, H5Oopen_by_token, (id, token), open(&call, id, NULL, IOT_ID_OBJECT))
CALL(hid_t, H5Rdereference1, (id, choice, data), open(&call, id, NULL, IOT_ID_OBJECT))
CALL(hid_t, H5Rdereference2, (id, access, choice, data), open(&call, id, NULL, IOT_ID_OBJECT))
BOTH(hid_t, H5Ropen_object, H5Ropen_object_async, (data, list, access), reference_open(&call))
BOTH(hid_t, H5Ropen_attr, H5Ropen_attr_async, (data, list, access), reference_open(&call))

CALL(int, H5Dflush, (id), act(&call, IOT_OP_SYNC, id, "."))
CALL(int, H5Gflush, (id), act(&call, IOT_OP_SYNC, id, "."))
CALL(int, H5Tflush, (id), act(&call, IOT_OP_SYNC, id, "."))
BOTH(int, H5Oflush, H5Oflush_async, (id), act(&call, IOT_OP_SYNC, id, "."))
CALL(int, H5Oset_comment, (id, key), act(&call, IOT_OP_META, id, "."))
CALL(int, H5Oset_comment_by_name, (id, name, key, access), act(&call, IOT_OP_META, id, name))
CALL(int, H5Gset_comment, (id, name, key), act(&call, IOT_OP_META, id, name))

CALL(hid_t, H5Acreate1, (id, key, type, space, creation),
     attribute_create(&call, id, ".", key, space))
BOTH(hid_t, H5Acreate2, H5Acreate_async, (id, key, type, space, creation, access),
     attribute_create(&call, id, ".", key, space))
BOTH(hid_t, H5Acreate_by_name, H5Acreate_by_name_async,
     (id, name, key, type, space, creation, access, list),
     attribute_create(&call, id, name, key, space))
BOTH(hid_t, H5Aopen, H5Aopen_async, (id, key, access), attribute_open(&call, id, ".", key))
BOTH(hid_t, H5Aopen_by_name, H5Aopen_by_name_async, (id, name, key, access, list),
     attribute_open(&call, id, name, key))
BOTH(hid_t, H5Aopen_by_idx, H5Aopen_by_idx_async, (id, name, choice, order, number, access, list),
     attribute_open(&call, id, name, NULL))
CALL(hid_t, H5Aopen_name, (id, key), attribute_open(&call, id, ".", key))
CALL(hid_t, H5Aopen_idx, (id, flags), attribute_open(&call, id, ".", NULL))
BOTH(int, H5Awrite, H5Awrite_async, (id, type, data),
     attribute_value(&call, IOT_OP_META, id, type, data))
BOTH(int, H5Aread, H5Aread_async, (id, type, data),
     attribute_value(&call, IOT_OP_READ, id, type, data))
BOTH(int, H5Arename, H5Arename_async, (id, key, to_name),
     attribute_rename(&call, id, ".", key, to_name))
BOTH(int, H5Arename_by_name, H5Arename_by_name_async, (id, name, key, to_name, access),
     attribute_rename(&call, id, name, key, to_name))
CALL(int, H5Adelete, (id, key), act(&call, IOT_OP_META, id, "."))
CALL(int, H5Adelete_by_name, (id, name, key, access), act(&call, IOT_OP_META, id, name))
CALL(int, H5Adelete_by_idx, (id, name, choice, order, number, access),
     act(&call, IOT_OP_META, id, name))
CALL(hid_t, H5Aget_space, (id), attribute_space(&call, id))
CALL(hid_t, H5Aget_type, (id), type_of(&call, id, IOT_ID_ATTRIBUTE))

CALL(int, H5Olink, (id, to, to_name, creation, access), link(&call, id, ".", to, to_name))
BOTH(int, H5Lcreate_hard, H5Lcreate_hard_async, (id, name, to, to_name, creation, access),
     link(&call, id, name, to, to_name))
BOTH(int, H5Lcreate_soft, H5Lcreate_soft_async, (name, to, to_name, creation, access),
     link(&call, to, NULL, to, to_name))
CALL(int, H5Lcreate_external, (key, name, to, to_name, creation, access),
     link(&call, to, NULL, to, to_name))
CALL(int, H5Lcreate_ud, (to, to_name, choice, data, size, creation, access),
     link(&call, to, NULL, to, to_name))
CALL(int, H5Lcopy, (id, name, to, to_name, creation, access), link(&call, id, NULL, to, to_name))
CALL(int, H5Glink, (id, choice, name, to_name), link(&call, id, choice ? NULL : name, id, to_name))
CALL(int, H5Glink2, (id, name, choice, to, to_name),
     link(&call, id, choice ? NULL : name, to, to_name))
CALL(int, H5Lmove, (id, name, to, to_name, creation, access), move(&call, id, name, to, to_name))
CALL(int, H5Gmove, (id, name, to_name), move(&call, id, name, id, to_name))
CALL(int, H5Gmove2, (id, name, to, to_name), move(&call, id, name, to, to_name))
BOTH(int, H5Ldelete, H5Ldelete_async, (id, name, access), unlink(&call, id))
BOTH(int, H5Ldelete_by_idx, H5Ldelete_by_idx_async, (id, name, choice, order, number, access),
     unlink(&call, id))
CALL(int, H5Gunlink, (id, name), unlink(&call, id))

CALL(int, H5Literate, (id, choice, order, out, visit, data), iterate(&call, id, ".", &visit, &data))
CALL(int, H5Literate1, (id, choice, order, out, visit, data),
     iterate(&call, id, ".", &visit, &data))
CALL(int, H5Literate2, (id, choice, order, out, visit, data),
     iterate(&call, id, ".", &visit, &data))
CALL(int, H5Literate_by_name, (id, name, choice, order, out, visit, data, access),
     iterate(&call, id, name, &visit, &data))
CALL(int, H5Literate_by_name1, (id, name, choice, order, out, visit, data, access),
     iterate(&call, id, name, &visit, &data))
CALL(int, H5Literate_by_name2, (id, name, choice, order, out, visit, data, access),
     iterate(&call, id, name, &visit, &data))
CALL(int, H5Lvisit, (id, choice, order, visit, data), iterate(&call, id, ".", &visit, &data))
CALL(int, H5Lvisit1, (id, choice, order, visit, data), iterate(&call, id, ".", &visit, &data))
CALL(int, H5Lvisit2, (id, choice, order, visit, data), iterate(&call, id, ".", &visit, &data))
CALL(int, H5Lvisit_by_name, (id, name, choice, order, visit, data, access),
     iterate(&call, id, name, &visit, &data))
CALL(int, H5Lvisit_by_name1, (id, name, choice, order, visit, data, access),
     iterate(&call, id, name, &visit, &data))
CALL(int, H5Lvisit_by_name2, (id, name, choice, order, visit, data, access),
     iterate(&call, id, name, &visit, &data))
CALL(int, H5Ovisit, (id, choice, order, visit, data), iterate(&call, id, ".", &visit, &data))
CALL(int, H5Ovisit1, (id, choice, order, visit, data), iterate(&call, id, ".", &visit, &data))
CALL(int, H5Ovisit2, (id, choice, order, visit, data, flags),
     iterate(&call, id, ".", &visit, &data))
CALL(int, H5Ovisit3, (id, choice, order, visit, data, flags),
     iterate(&call, id, ".", &visit, &data))
CALL(int, H5Ovisit_by_name, (id, name, choice, order, visit, data, access),
     iterate(&call, id, name, &visit, &data))
CALL(int, H5Ovisit_by_name1, (id, name, choice, order, visit, data, access),
     iterate(&call, id, name, &visit, &data))
CALL(int, H5Ovisit_by_name2, (id, name, choice, order, visit, data, flags, access),
     iterate(&call, id, name, &visit, &data))
CALL(int, H5Ovisit_by_name3, (id, name, choice, order, visit, data, flags, access),
     iterate(&call, id, name, &visit, &data))
CALL(int, H5Aiterate1, (id, out, old_visit, data), iterate_old(&call, id, ".", &old_visit, &data))
CALL(int, H5Aiterate2, (id, choice, order, out, visit, data),
     iterate(&call, id, ".", &visit, &data))
CALL(int, H5Aiterate_by_name, (id, name, choice, order, out, visit, data, access),
     iterate(&call, id, name, &visit, &data))
CALL(int, H5Giterate, (id, name, out, old_visit, data),
     iterate_old(&call, id, name, &old_visit, &data))

CALL(int, H5ESwait, (id, number, count, out), events_wait(&call, id, count, out))
CALL(int, H5ESclose, (id), events_close(&call, id))
/* clang-format on */

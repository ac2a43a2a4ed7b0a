package io.framemill.internal.export;

import com.fasterxml.jackson.databind.node.ObjectNode;

/**
 * One view of a clip, as an export writes it.
 *
 * @param name that of its files, without their extensions
 * @param caption never null, since Hugging Face takes each column's type from the first lines
 * @param isByAPerson whether the dataset has that caption from an import
 * @param facts what its line of the metadata says besides its file and its caption
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record ExportedClip(
    String name, byte[] mp4, String caption, boolean isByAPerson, ObjectNode facts) {}

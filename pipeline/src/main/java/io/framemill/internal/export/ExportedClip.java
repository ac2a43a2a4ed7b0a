package io.framemill.internal.export;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.framemill.internal.trainers.ClipSet;
import io.framemill.spi.Size;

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
    String name, byte[] mp4, String caption, boolean isByAPerson, ObjectNode facts) {
  String videoId() {
    return facts.path("video_id").asText();
  }

  ClipSet.Item forTrainers(String finalCaption, boolean hasSound) {
    return ClipSet.Item.of(
        facts.path("frames").asInt(),
        new Size(facts.path("height").asInt(), facts.path("width").asInt()),
        facts.path("fps").asDouble(),
        hasSound,
        finalCaption);
  }
}

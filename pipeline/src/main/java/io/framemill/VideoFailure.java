package io.framemill;

import io.framemill.internal.Json;
import io.framemill.internal.Secrets;
import io.framemill.spi.Reason;
import io.framemill.spi.VideoException;
import java.io.Serializable;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TypeDescriptor;

/**
 * A video, or a piece of a long one, that gave no rows or not all. In a PCollection it has a schema
 * of three strings: {@code video_id}, {@code reason} and {@code message}.
 *
 * @param videoId its id
 * @param reason the word that the ledger has for it
 * @param message the cause and the way out
 */
public record VideoFailure(String videoId, Reason reason, String message) implements Serializable {
  static VideoFailure of(String videoId, VideoException cause) {
    return new VideoFailure(
        videoId, cause.reason(), Secrets.removeFromMessage(String.valueOf(cause.getMessage())));
  }

  static Coder<VideoFailure> coder() {
    Schema schema =
        Schema.builder()
            .addStringField("video_id")
            .addStringField("reason")
            .addStringField("message")
            .build();
    return SchemaCoder.of(
        schema,
        TypeDescriptor.of(VideoFailure.class),
        failure ->
            Row.withSchema(schema)
                .addValues(failure.videoId, failure.reason.toString(), failure.message)
                .build(),
        row ->
            new VideoFailure(
                row.getValue(0),
                Json.MAPPER.convertValue(row.getValue(1), Reason.class),
                row.getValue(2)));
  }
}

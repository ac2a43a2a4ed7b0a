package io.framemill.internal.remote;

import io.framemill.internal.storage.Retries;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import okhttp3.HttpUrl;

/** Bearer tokens for web servers. Each goes to its own server alone, and is never part of a job. */
record HttpTokens(Map<HttpUrl, String> byServer, boolean malformed) {
  static final String VARIABLE = "FRAMEMILL_HTTP_TOKENS";

  /** Reads words such as {@code https://huggingface.co=TOKEN}, with spaces or commas between. */
  static HttpTokens parse(String words) {
    Map<HttpUrl, String> byServer = new HashMap<>();
    for (String word : words.split("[\\s,]+", -1)) {
      String[] serverAndToken = word.split("=", 2);
      HttpUrl server = HttpUrl.parse(serverAndToken[0]);
      if (server != null
          && serverAndToken.length == 2
          && serverAndToken[1].matches("\\p{Graph}+")) {
        byServer.put(rootOf(server), serverAndToken[1]);
      } else if (!word.isEmpty()) {
        return new HttpTokens(Map.of(), true);
      }
    }
    return new HttpTokens(byServer, false);
  }

  private static HttpUrl rootOf(HttpUrl url) {
    return new HttpUrl.Builder().scheme(url.scheme()).host(url.host()).port(url.port()).build();
  }

  Optional<String> of(HttpUrl url) throws IOException {
    if (malformed) {
      throw new Retries.Final(VARIABLE + " must have words such as https://example.org=TOKEN");
    }
    return Optional.ofNullable(byServer.get(rootOf(url)));
  }

  @Override
  public String toString() {
    return "tokens for " + byServer.keySet();
  }
}

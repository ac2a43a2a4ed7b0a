package io.framemill.internal.remote;

import static java.util.Objects.requireNonNullElse;

import io.framemill.internal.Version;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import okhttp3.ConnectionPool;
import okhttp3.OkHttpClient;
import okhttp3.Response;

/** What all of Framemill's own requests share. */
public final class Http {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);
  private static final int IDLE_CONNECTIONS = 64;

  public static final OkHttpClient CLIENT =
      new OkHttpClient.Builder()
          .connectTimeout(TIMEOUT)
          .readTimeout(TIMEOUT)
          .connectionPool(new ConnectionPool(IDLE_CONNECTIONS, 1, TimeUnit.MINUTES))
          .proxySelector(Proxies.OF_ENVIRONMENT)
          .proxyAuthenticator(Proxies.OF_ENVIRONMENT)
          .build();

  public static final String USER_AGENT = "framemill/" + Version.CURRENT;

  private Http() {}

  /** Returns how long a server asks to be left alone; no time, if it does not say. */
  public static Duration retryAfter(Response response) {
    Instant date = response.headers().getInstant("Retry-After");
    if (date != null) {
      return Duration.ofSeconds(Math.max(0, Duration.between(Instant.now(), date).toSeconds()));
    }
    String seconds = requireNonNullElse(response.header("Retry-After"), "");
    return Duration.ofSeconds(seconds.matches("\\d{1,9}") ? Long.parseLong(seconds) : 0);
  }
}

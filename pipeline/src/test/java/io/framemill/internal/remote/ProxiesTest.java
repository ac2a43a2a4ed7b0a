package io.framemill.internal.remote;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProxiesTest {
  @ParameterizedTest
  @CsvSource({
    "https://videos.test/a, secure.test:1",
    "http://videos.test/a, plain.test:2",
    "https://near.test/a,",
    "https://a.near.test/a,",
    "https://sonear.test/a, secure.test:1",
    "http://port.test:81/a,",
    "http://127.8.3.4/a,",
    "http://127.9.3.4/a, plain.test:2",
    "http://port.test/a, plain.test:2"
  })
  void theEnvironmentNamesTheProxyAndTheExceptions(String url, String expected) {
    Proxies proxies =
        new Proxies(
            Map.of(
                "HTTPS_PROXY",
                "http://me:pw@secure.test:1",
                "http_proxy",
                "plain.test:2",
                "NO_PROXY",
                ".near.test, port.test:81,127.8.0.0/16"));
    Proxy proxy = proxies.select(URI.create(url)).get(0);
    assertThat(
            proxy.address() instanceof InetSocketAddress address
                ? address.getHostString() + ":" + address.getPort()
                : null)
        .isEqualTo(expected);
  }
}

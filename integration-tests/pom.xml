<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.framemill</groupId>
    <artifactId>framemill</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>framemill-integration-tests</artifactId>
  <description>Whole jobs on every runner, the examples, and the benchmarks.</description>

  <dependencies>
    <dependency>
      <groupId>io.framemill</groupId>
      <artifactId>framemill-templates</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.google.auto.service</groupId>
      <artifactId>auto-service-annotations</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.framemill</groupId>
      <artifactId>framemill-plugins</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.framemill</groupId>
      <artifactId>framemill-spi</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <!-- After packaging, because these tests start the distribution. -->
        <executions>
          <execution>
            <id>default-test</id>
            <phase>integration-test</phase>
          </execution>
        </executions>
        <configuration>
          <!-- Runners stage what is on the class path, and cannot see through a manifest. -->
          <useManifestOnlyJar>false</useManifestOnlyJar>
          <redirectTestOutputToFile>true</redirectTestOutputToFile>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>

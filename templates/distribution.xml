<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>distribution</id>
  <!-- Not compressed: it is nearly all jars. -->
  <formats>
    <format>tar</format>
  </formats>
  <files>
    <file>
      <source>../framemill</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
  </files>
  <fileSets>
    <fileSet>
      <directory>../target/lib</directory>
      <outputDirectory>lib</outputDirectory>
      <includes>
        <include>*.jar</include>
        <include>*.classpath</include>
      </includes>
    </fileSet>
    <fileSet>
      <directory>..</directory>
      <outputDirectory>.</outputDirectory>
      <includes>
        <include>LICENSE</include>
        <include>licenses/*</include>
        <include>README.md</include>
        <include>docs/**</include>
        <include>samples/*</include>
      </includes>
    </fileSet>
  </fileSets>
</assembly>

<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>example</groupId>
    <artifactId>parts</artifactId>
    <version>1.0</version>
  </parent>
  <artifactId>dependent</artifactId>
  <dependencies>
    <dependency>
      <groupId>example</groupId>
      <artifactId>broken</artifactId>
      <version>1.0</version>
    </dependency>
  </dependencies>
</project>

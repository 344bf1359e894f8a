<?xml version="1.0" encoding="UTF-8"?>
<!-- A project of its own that uses one driver. Run mvn install in pgduel first; docs/library.md has the rest. -->
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <groupId>com.example</groupId>
  <artifactId>echo</artifactId>
  <version>1</version>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.release>17</maven.compiler.release>
    <driver>vertx</driver>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.pgduel</groupId>
      <artifactId>pgduel-${driver}</artifactId>
      <version>0.3.0</version>
    </dependency>
    <!-- The libraries log through SLF4J, and leave the choice of a logger to the application. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>2.0.17</version>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.11.0</version>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.6.4</version>
        <configuration>
          <executable>${java.home}/bin/java</executable>
          <arguments>
            <!-- Without these two, JDK 24 and later warn about Netty. -->
            <argument>--enable-native-access=ALL-UNNAMED</argument>
            <argument>-Dsun.misc.unsafe.memory.access=allow</argument>
            <argument>-classpath</argument>
            <classpath/>
            <argument>com.example.Example</argument>
            <argument>${driver}</argument>
            <argument>${db}</argument>
          </arguments>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>

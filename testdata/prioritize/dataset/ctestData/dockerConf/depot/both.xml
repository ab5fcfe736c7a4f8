<configuration>
  <property><name>cache.size</name><value>0</value></property>
  <property><name>server.port</name><value>1</value></property>
</configuration>

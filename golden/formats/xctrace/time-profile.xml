<?xml version="1.0"?>
<trace-query-result>
<node xpath='//trace-toc[1]/run[1]/data[1]/table[9]'><schema name="time-profile"><col><mnemonic>weight</mnemonic><name>Weight</name><engineering-type>weight</engineering-type></col></schema>
<row><sample-time id="1" fmt="00:00.041.200">41200000</sample-time><thread id="2" fmt="Main Thread 0x51c2 (oven, pid: 812)"><tid id="3" fmt="0x51c2">20930</tid></thread><weight id="4" fmt="1.00 ms">1000000</weight><backtrace id="5"><frame id="6" name="Oven::bake(Loaf const&amp;)" addr="0x100003e10"><binary id="7" name="oven" arch="arm64" path="/opt/bakery/oven"/><source line="31"><path id="8">/src/oven.cc</path></source></frame><frame id="9" name="main" addr="0x100003f44"><binary ref="7"/></frame></backtrace></row>
<row><sample-time id="10" fmt="00:00.042.200">42200000</sample-time><thread ref="2"/><weight ref="4"/><backtrace ref="5"/></row>
<row><sample-time id="11" fmt="00:00.043.200">43200000</sample-time><thread ref="2"/><weight ref="4"/><backtrace id="12"><frame id="13" name="0x18d3df0f1" addr="0x18d3df0f1"/><frame ref="9"/></backtrace></row>
<row><sample-time id="14" fmt="00:00.044.200">44200000</sample-time><thread ref="2"/><weight ref="4"/><sentinel/></row>
</node></trace-query-result>

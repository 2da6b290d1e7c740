<?xml version="1.0"?>
<trace-query-result><node><schema name="time-profile"/>
<row><sample-time id="1">5000000</sample-time><thread id="2" fmt="Main Thread (0x1f) (kiln, pid: 41)"><tid id="3">31</tid></thread><weight id="4">1000000</weight><tagged-backtrace id="5"><frame id="6" name="glaze" addr="0x10"/><frame id="7" name="main" addr="0x20"/></tagged-backtrace></row>
<row><sample-time id="8">6000000</sample-time><thread ref="2"/><weight ref="4"/><tagged-backtrace id="9"><frame ref="7"/></tagged-backtrace></row>
</node></trace-query-result>

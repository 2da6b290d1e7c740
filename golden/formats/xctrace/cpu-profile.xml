<?xml version="1.0"?>
<trace-query-result>
<node xpath='//trace-toc[1]/run[1]/data[1]/table[30]'><schema name="cpu-profile"/>
<row><cycle-weight id="1" fmt="412.08 k">412083</cycle-weight><tagged-backtrace id="2"><backtrace id="3"><frame id="4" name="oven::knead::h5c1e0a9b7d3f2468" addr="0x100003d80"/><frame id="5" name="main" addr="0x100003f44"/></backtrace><uint64 id="6" fmt="0">0</uint64></tagged-backtrace></row>
<row><cycle-weight id="7" fmt="1.00 M">1000061</cycle-weight><tagged-backtrace ref="2"/></row>
<row><cycle-weight ref="7"/><tagged-backtrace id="8"><backtrace id="9"><frame ref="5"/></backtrace><uint64 ref="6"/></tagged-backtrace></row>
</node></trace-query-result>

<?xml version="1.0"?>
<!DOCTYPE source_file SYSTEM "apf.v5.1.1.dtd">
<source_file URI="TALK_0401.1.sgm" TYPE="text" ENCODING="UTF-8">
<document DOCID="TALK_0401.1">
<entity ID="TALK_0401.1-E1" TYPE="PER" SUBTYPE="Other" CLASS="SPC">
  <entity_mention ID="TALK_0401.1-E1-1" TYPE="NAM">
    <extent><charseq START="40" END="43">venn</charseq></extent>
    <head><charseq START="40" END="43">venn</charseq></head>
  </entity_mention>
</entity>
<timex2 ID="TALK_0401.1-T1"><timex2_mention ID="TALK_0401.1-T1-1"><extent><charseq START="24" END="33">2003-04-01</charseq></extent></timex2_mention></timex2>
<value ID="TALK_0401.1-V1" TYPE="Numeric"/>
<relation ID="TALK_0401.1-R1" TYPE="PHYS"><relation_argument REFID="TALK_0401.1-E1" ROLE="Arg-1"/></relation>
<event ID="TALK_0401.1-EV1" TYPE="Life"/>
</document>
</source_file>

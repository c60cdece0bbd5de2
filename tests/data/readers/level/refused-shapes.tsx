<?xml version="1.0" encoding="UTF-8"?>
<tileset name="shapes" tilewidth="8" tileheight="8" objectalignment="bottom">
 <tileoffset x="0" y="0"/>
 <tile id="1"><objectgroup><object><polygon points="0,8 8,0 8,8"/></object></objectgroup></tile>
 <tile id="2" class="one_way"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="3"><image width="8" height="16"/><objectgroup><object width="8" height="12"><ellipse/></object></objectgroup></tile>
 <tile id="4"><properties><property name="nez:slopeTopLeft" value="7"/><property name="nez:slopeTopRight" value="0"/></properties></tile>
</tileset>

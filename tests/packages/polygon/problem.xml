<?xml version="1.0" encoding="utf-8" standalone="no"?>
<problem revision="1" short-name="any-split">
    <names>
        <name language="english" value="Any Split"/>
    </names>
    <judging input-file="" output-file="">
        <testset name="tests">
            <time-limit>1500</time-limit>
            <memory-limit>268435456</memory-limit>
            <test-count>5</test-count>
            <input-path-pattern>tests/%02d</input-path-pattern>
            <answer-path-pattern>tests/%02d.a</answer-path-pattern>
            <tests>
                <test method="manual" sample="true" group="small" points="0.0"/>
                <test method="manual" group="small" points="20.0"/>
                <test method="generated" cmd="gen 10 10" group="even" points="30.0"/>
                <test method="generated" cmd="gen 7 9" group="any" points="25.0"/>
                <test method="generated" cmd="gen 10 100" group="any" points="25.0"/>
            </tests>
            <groups>
                <group name="small" points="20.0" points-policy="complete-group"/>
                <group name="even" points-policy="complete-group">
                    <dependencies>
                        <dependency group="small"/>
                    </dependencies>
                </group>
                <group name="any" points-policy="each-test"/>
            </groups>
        </testset>
    </judging>
    <files>
        <resources>
            <file path="files/minilib.h" type="h.g++"/>
        </resources>
        <executables>
            <executable>
                <source path="files/gen.py" type="python.3"/>
            </executable>
        </executables>
    </files>
    <assets>
        <checker type="testlib">
            <source path="files/check.cpp" type="cpp.g++17"/>
            <binary path="check.exe" type="exe.win32"/>
        </checker>
        <validators>
            <validator>
                <source path="files/validate.cpp" type="cpp.g++17"/>
                <testset>
                    <test-count>1</test-count>
                    <input-path-pattern>files/tests/validator-tests/%02d</input-path-pattern>
                    <tests>
                        <test verdict="invalid"/>
                    </tests>
                </testset>
            </validator>
        </validators>
        <solutions>
            <solution tag="main"><source path="solutions/main.py" type="python.3"/></solution>
            <solution tag="wrong-answer"><source path="solutions/even.py" type="python.3"/></solution>
            <solution tag="rejected"><source path="solutions/not_eight.py" type="python.3"/></solution>
        </solutions>
    </assets>
</problem>
